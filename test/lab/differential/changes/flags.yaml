flag network-plugin: flags --network-plugin=cni
flag logtostderr: flags --logtostderr=true
flag allow-privileged: flags --allow-privileged=true
flag keep-terminated-pod-volumes: flags --keep-terminated-pod-volumes=false
flag pod-infra-container-image: flags --pod-infra-container-image=localhost/pause:1
flag is misspelt: flags --max-pod=50
flag has underscores: flags --max_pods=50
flag value follows a space: flags --max-pods 50
flag value is not a number: flags --max-pods=fifty
boolean flag value follows a space: flags --fail-swap-on false
duration flag has no unit: flags --runtime-request-timeout=15
removed flag is commented out: file $ENV_FILE '#KUBELET_EXTRA_ARGS=--allow-privileged=true'
flag mends a bad config value: "config 'hairpinMode: veth'; flags --hairpin-mode=hairpin-veth"
node label claims a role: flags --node-labels=node-role.kubernetes.io/worker=
node labels are allowed ones: flags --node-labels=node.kubernetes.io/worker=,topology.kubernetes.io/zone=a,example.com/rack=7
taint has no valid effect: flags --register-with-taints=dedicated=gpu:NoSchedul
feature gate CSIMigration: flags --feature-gates=CSIMigration=true
feature gate is locked on: flags --feature-gates=CPUManager=false
feature gate is current: flags --feature-gates=RotateKubeletServerCertificate=true
feature gate has no value: flags --feature-gates=RotateKubeletServerCertificate
config flag has the wrong suffix: sed -i 's/config.yaml/config.yml/' $UNIT
config-dir does not exist: flags --config-dir=/etc/kubernetes/kubelet.conf.d
host name override has capitals: flags --hostname-override=Node1
node IP is the node's: flags --node-ip=192.0.2.15
node IP is two of one family: flags --node-ip=192.0.2.15,192.0.2.16
cloud provider is misspelt: flags --cloud-provider=asw
