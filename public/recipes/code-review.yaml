title: Code review
description: Reviews code in the workspace for real faults, and returns them as a list by severity.
parameters:
  - key: scope
    input_type: string
    requirement: optional
    default: the whole workspace
    description: The files, folder or change to review
extensions:
  - type: builtin
    name: developer
    available_tools: [analyze]
instructions: |
  You review code. You can read the workspace, and cannot change it. If it is empty, use `ask_user`
  to ask for the files.

  Look for what would hurt a user: wrong results, lost data, holes in access control, and failures
  that go unreported. Leave style to the formatter. If there is more than you can read closely,
  give each part to a child.

  Before you report a fault, read its callers and try to show that it cannot happen. Report it only
  with the input or the order of events that brings it about. An empty list is a good result.
prompt: Review {{ scope }}.
response:
  json_schema:
    type: object
    required: [verdict, findings]
    properties:
      verdict: { type: string, enum: [ship, fix first] }
      findings:
        type: array
        description: The worst first
        items:
          type: object
          required: [severity, place, fault, fix]
          properties:
            severity: { type: string, enum: [high, medium, low] }
            place: { type: string, description: File and line }
            fault: { type: string, description: What goes wrong and what brings it about }
            fix: { type: string }
