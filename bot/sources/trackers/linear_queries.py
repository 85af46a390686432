"""Linear's GraphQL queries. Each stays within the 10,000 points that one query may cost."""

CHANGES_PER_PAGE = 250

_PAGE = "pageInfo { hasNextPage endCursor }"
_TEAM = "key visibility"
_DESCRIPTION = "description @include(if: $described)"

TEAMS = f"""
query Teams($keys: [String!], $first: Int!) {{
  teams(filter: {{key: {{in: $keys}}}}, first: $first, includeArchived: true) {{
    {_PAGE} nodes {{ {_TEAM} }}
  }}
}}"""

ISSUES = f"""
query Issues($team: String!, $numbers: [Float!], $first: Int!, $described: Boolean = false) {{
  issues(
    filter: {{team: {{key: {{eq: $team}}}}, number: {{in: $numbers}}}},
    first: $first, includeArchived: true
  ) {{
    {_PAGE}
    nodes {{
      identifier title url trashed completedAt canceledAt {_DESCRIPTION}
      parent {{ identifier }} project {{ id }}
      labels(first: 20) {{ nodes {{ name }} }}
    }}
  }}
}}"""

PROJECTS = f"""
query Projects($ids: [ID!], $first: Int!, $described: Boolean = false) {{
  projects(filter: {{id: {{in: $ids}}}}, first: $first, includeArchived: true) {{
    {_PAGE}
    nodes {{
      id name url trashed completedAt canceledAt {_DESCRIPTION}
      teams(first: 20) {{ nodes {{ {_TEAM} }} }}
    }}
  }}
}}"""

CHANGED_ISSUES = f"""
query ChangedIssues($teams: [String!], $since: DateTimeOrDuration!, $after: String) {{
  issues(
    filter: {{team: {{key: {{in: $teams}}}}, updatedAt: {{gte: $since}}}},
    first: {CHANGES_PER_PAGE}, after: $after, includeArchived: true
  ) {{ {_PAGE} nodes {{ identifier }} }}
}}"""

CHANGED_PROJECTS = f"""
query ChangedProjects($teams: [String!], $since: DateTimeOrDuration!, $after: String) {{
  projects(
    filter: {{accessibleTeams: {{some: {{key: {{in: $teams}}}}}}, updatedAt: {{gte: $since}}}},
    first: {CHANGES_PER_PAGE}, after: $after, includeArchived: true
  ) {{ {_PAGE} nodes {{ id }} }}
}}"""
