config has CRLF: crlf $CONFIG
config has a BOM: bom $CONFIG
config has a document marker: sed -i '1i ---' $CONFIG
config is indented with a tab: sed -i 's/^  mode/\tmode/' $CONFIG
config is empty: truncate --size 0 $CONFIG
config lacks its kind: sed -i /^kind/d $CONFIG
config has apiVersion v1: sed -i s/v1beta1/v1/ $CONFIG
config has an unknown key: "config 'maxPodz: 50'"
config repeats a key: "config 'maxPods: 50' 'maxPods: 60'"
config quotes a number: |
  config 'maxPods: "50"'
config says yes for true: "config 'serializeImagePulls: yes'"
config has a string for a list: "config 'clusterDNS: 10.96.0.10'"
config has a number for a quantity: "config 'kubeReserved:' '  cpu: 1'"
config has a duration in days: "config 'imageMinimumGCAge: 2d'"
config keeps a template variable: "config 'maxPods: {{ kubelet_max_pods }}'"
config has an unknown feature gate: "config 'featureGates:' '  NoSuchGate: true'"
image thresholds are crossed: "sed -i 's/ThresholdPercent: 100/ThresholdPercent: 70/' $CONFIG"
eviction signal is misspelt: "sed -i 's/^evictionHard:/&\\n  memory.availabel: 100Mi/' $CONFIG"
soft eviction lacks its grace period: "config 'evictionSoft:' '  memory.available: 100Mi'"
soft eviction has its grace period: "config 'evictionSoft:' '  memory.available: 100Mi' 'evictionSoftGracePeriod:' '  memory.available: 1m'"
reservation is modest: "config 'systemReserved:' '  cpu: 100m' '  memory: 256Mi'"
reservation is in MB: "config 'systemReserved:' '  memory: 256MB'"
reservation exceeds the memory: "config 'systemReserved:' '  memory: 9000Gi'"
log size is no quantity: "config 'containerLogMaxSize: 10MB'"
one log file is kept: "config 'containerLogMaxFiles: 1'"
cipher suite is unknown: "config 'tlsCipherSuites: [ECDHE-RSA-AES128-GCM-SHA256]'"
TLS 1.3 is the minimum: "config 'tlsMinVersion: VersionTLS13'"
webhook authorization has no API server: sed -i s/AlwaysAllow/Webhook/ $CONFIG
allocatable is enforced without QoS cgroups: "sed -i 's/^enforceNodeAllocatable.*/enforceNodeAllocatable: [pods]/' $CONFIG"
config drop-in has a wrong type: |
  file /etc/kubernetes/kubelet.conf.d/10.conf 'apiVersion: kubelet.config.k8s.io/v1beta1' 'kind: KubeletConfiguration' 'maxPods: many'
  flags --config-dir=/etc/kubernetes/kubelet.conf.d
broken config is one that nothing reads: "file /etc/kubernetes/kubelet-config.yaml 'kind: KubeletConfiguration' 'cgroupDriver: systemd' 'maxPods: [}'"
