title: A MachineConfig that was added to the installer's folder does not parse, so bootkube fails in a loop.
base: okd-bootstrap-4.12
files:
  /var/log/openshift/bootkube.json: |
    [
      { "timestamp": "2023-03-06T10:06:00Z", "phase": "service start" },
      { "timestamp": "2023-03-06T10:07:00Z", "phase": "stage start", "stage": "mco-bootstrap" },
      { "timestamp": "2023-03-06T10:07:09Z", "phase": "stage end", "stage": "mco-bootstrap", "result": "failure", "errorMessage": "error parsing 99-chrony.yaml: yaml: line 9: did not find expected key" },
      { "timestamp": "2023-03-06T10:07:09Z", "phase": "service end", "result": "failure" }
    ]
expect:
  verdict: fail
  check: bootstrap-progress
  names: [mco-bootstrap, 99-chrony.yaml]
