node-arg:
  - --import=tsx
jobs: 1
reporter: tap
timeout: 3600
disable-coverage: true
allow-empty-coverage: true
