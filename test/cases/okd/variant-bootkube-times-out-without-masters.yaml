title: bootkube's last run ended in a failure, only because no master has booted.
base: okd-bootstrap-4.12
files:
  /var/log/openshift/bootkube.json: |
    [
      { "timestamp": "2023-03-06T10:06:00Z", "phase": "service start" },
      { "timestamp": "2023-03-06T10:07:00Z", "phase": "stage start", "stage": "check-api-int-url" },
      { "timestamp": "2023-03-06T10:07:01Z", "phase": "stage end", "stage": "check-api-int-url", "result": "failure" },
      { "timestamp": "2023-03-06T10:08:00Z", "phase": "stage start", "stage": "cb-bootstrap" },
      { "timestamp": "2023-03-06T10:28:00Z", "phase": "stage end", "stage": "cb-bootstrap", "result": "failure", "errorMessage": "Error: error while checking pod status: timed out waiting for the condition" },
      { "timestamp": "2023-03-06T10:28:00Z", "phase": "service end", "result": "failure" }
    ]
expect:
  verdict: pass
  check: bootstrap-progress
