title: The sizing unit has written its drop-in, with no reservation in it, so nothing is left to wait for.
base: okd-worker-4.23
files:
  /etc/openshift/kubelet.conf.d/20-auto-sizing.conf: { replace: [["{ memory: 1Gi, cpu: 500m }", "{}"]] }
expect: { verdict: fail, names: [systemReserved] }
