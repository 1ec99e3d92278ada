cause: unexplained
link: node
summary: Something is broken, and no playbook explains it.
what: >-
  The evidence comes from the lowest link of the stack that is broken. Links above it usually fail only
  because of it, so start there.
next_steps:
  - do: Read the logs of the pod named in the evidence, and compare the node with a healthy one.
