// Command lines and configs, sound and faulty, with no label: the real kubelet says which is which.
// A line that starts with a dash is a command line. Any other is the body of a config file.

export const HEADER = 'apiVersion: kubelet.config.k8s.io/v1beta1\nkind: KubeletConfiguration\n';

function samples(text) {
  return text
    .trim()
    .split('\n')
    .map((line) => {
      const [, config = '', args = ''] = /^(.*?)(?:(?:^| )(-[-a-z].*))?$/.exec(line);
      return {
        title: line,
        config: `${config.replaceAll(' | ', '\n').replaceAll('\\t', '\t')}\n`,
        args: args ? args.split(' ') : [],
      };
    });
}

/** The kubelet judges these before it looks at the machine. */
export const VALIDATED = [
  ...samples(String.raw`
--max-pods 200 --fail_swap_on=false -v2
--max-pods=0x10 -v 3
--max-pods=ten
--max-pods=
--max-pods
--max-pods=3000000000
--fail-swap-on false
--fail-swap-on=no
-max-pods=10
---max-pods=10
-- --max-pods=10
--v=
--vmodule=kubelet
--address=
--address=node1
--sync-frequency=60
--sync-frequency=1m30.5s
--network-plugin=cni
--container-runtime=remote
--container-runtime=docker
--logtostderr=true
--logtostderr
--allow-privileged=true
--cloud-config=
--fail-cgroupv1=false
--cluster-dns="10.0.0.10,10.0.0.11"
--cluster-dns=10.0.0.10"
--kube-reserved=cpu
--eviction-hard=memory.available=100Mi
--register-with-taints=a=b:NoSchedule,c:NoExecute
--register-with-taints=a=b
--register-with-taints=a=b:noschedule
--register-with-taints=a:NoSchedule,a=b:NoSchedule
--reserved-memory=0:memory=1GB
--log-flush-frequency=0
--dynamic-config-dir=
--node-labels=a,b=c,,node.kubernetes.io/pool=x,x.kubelet.kubernetes.io/y=z
--node-labels=topology.kubernetes.io/zone=a,notkubernetes.io/role=b
--node-labels=node-role.kubernetes.io/worker= --node-labels=a=b
--node-labels=kubernetes.io/role=node
--node-labels=sigs.k8s.io/a=b
--node-labels=a=b/c
--node-labels=Example.com/a=b
--feature-gates=RotateKubeletServerCertificate=yes
--feature-gates=CSIMigration=false
--feature-gates=IPv6DualStack=true
--feature-gates=DynamicKubeletConfig=true
--feature-gates=NodeSwap=true,
--feature-gates=ImageVolume=true
featureGates: {CPUManager: false} --feature-gates=CPUManager=true
featureGates: {MemoryManager: false}
featureGates: {SidecarContainers: null}
featureGates: {NodeSwap: "true"}
featureGates: []
featureGates:
maxPods: -1
maxPods: -1 --max-pods=5
maxPods: "10"
maxPods: 10.0
maxPods: 10.5
maxPods: 1e2
maxPods: 08
maxPods: 1_000
maxPods: 1:30
maxPods: 3000000000
MaxPods: x
maxPods: x | maxPods: 3
maxPods: 3 | maxPods: x
maxPods:\t3
x: &a {maxPods: x} | <<: *a
x: &a {maxPods: 5} | <<: *a
a: *b
clusterDomain: {{ domain }}
clusterDomain: 12:30
clusterDomain: 2001-01-01
clusterDomain: y
clusterDomain: .
clusterDomain: 1e3
clusterDomain: !!str 1
clusterDomain: "a"#b
clusterDomain: "a | b"
clusterDomain: "a | maxPods: 3
clusterDomain: a: b
clusterDNS: 10.0.0.10
clusterDNS: [ | 10.0.0.10, | 10.0.0.11 | ] | maxPods: 3
clusterDNS: [10.0.0.10 | maxPods: 3
clusterDNS: [\t10.0.0.10, | \t10.0.0.11]
authentication: | \twebhook: {}
authentication: |   webhook: true
\t# note | maxPods: 3
maxPods: 3 | \t
maxPods: 3 |  port: 4
failSwapOn: n
failSwapOn: fAlse
failSwapOn: "false"
syncFrequency: 0
syncFrequency: 0s
syncFrequency: ""
syncFrequency:
syncFrequency: 1d
cpuCFSQuotaPeriod:
cpuCFSQuotaPeriod: 0.1s
cpuCFSQuotaPeriod: 50ms
cpuCFSQuotaPeriod: 500us | featureGates: {CustomCPUCFSQuotaPeriod: true}
systemReserved: {cpu: 1}
logging: {flushFrequency: 5s}
logging: {flushFrequency: 0, options: {json: {infoBufferSize: "0"}}}
logging: {format: xml}
logging: {options: {json: {splitStream: true}}}
port: 0
port: 70000
--port=0
healthzPort: 0
readOnlyPort: -1
oomScoreAdj: -1001
nodeLeaseDurationSeconds: -1
imageGCHighThresholdPercent: 80
imageGCHighThresholdPercent: 0
imageGCHighThresholdPercent: 100 | imageGCLowThresholdPercent: 0
imageMaximumGCAge: 1m
imageMaximumGCAge: 12h
maxParallelImagePulls: 5
maxParallelImagePulls: 5 | serializeImagePulls: true
maxParallelImagePulls: 0
hairpinMode: veth
systemCgroups: /system.slice
systemCgroups: /system.slice | cgroupRoot: /
tlsMinVersion: TLSv1.2
tlsMinVersion: VersionTLS12
tlsCipherSuites: [TLS_AES_128_GCM_SHA256]
tlsCipherSuites: [ECDHE-RSA-AES128-GCM-SHA256]
serverTLSBootstrap: true | featureGates: {RotateKubeletServerCertificate: false}
showHiddenMetricsForVersion: "1.33"
shutdownGracePeriod: 30s | shutdownGracePeriodCriticalPods: 10s
shutdownGracePeriodCriticalPods: 10s
shutdownGracePeriod: 500ms
shutdownGracePeriod: 30s | shutdownGracePeriodByPodPriority: [{priority: 0, shutdownGracePeriodSeconds: 5}]
memorySwap: {}
memorySwap: {swapBehavior: UnlimitedSwap} | featureGates: {NodeSwap: true}
memorySwap: {swapBehavior: NoSwap}
memoryThrottlingFactor: 1.5
registerWithTaints: [{key: a, effect: NoSchedule}]
registerWithTaints: [{key: a, effect: Never}]
registerWithTaints: ["a=b:NoSchedule"]
enableSystemLogQuery: true
podLogsDir: /var/log/pods/
containerLogMonitorInterval: 1s
crashLoopBackOff: {maxContainerRestartPeriod: 30s}
crashLoopBackOff: {}
userNamespaces: {idsPerPod: 1000}
imagePullCredentialsVerificationPolicy: AlwaysVerify
tracing: {endpoint: "localhost:4317", samplingRatePerMillion: 2000000}
cgroupsPerQOS: false
cgroupsPerQOS: false | enforceNodeAllocatable: []
cgroupsPerQOS: false | enforceNodeAllocatable: [none]
--cgroups-per-qos=false --enforce-node-allocatable=
--cgroups-per-qos=false --enforce-node-allocatable=""
enforceNodeAllocatable: [pods, none]
enforceNodeAllocatable: [pods, pods]
enforceNodeAllocatable: [pod]
enforceNodeAllocatable: [kube-reserved]
reservedSystemCPUs: "0" | systemReservedCgroup: /system.slice
reservedSystemCPUs: "0, 1"
reservedSystemCPUs: 0
reservedMemory: [{numaNode: 0, limits: {memory: 0}}]
reservedMemory: [{numaNode: 0, limits: {memory: 1GB}}]
topologyManagerScope: node
`),
  ...[
    '',
    '# nothing\n',
    `\uFEFF${HEADER}`,
    HEADER.replaceAll('\n', '\r\n'),
    `# note\n---\n${HEADER}---\n: : [\n`,
    `---\n---\n${HEADER}`,
    `${HEADER}\0\0\0\0`,
    HEADER.replace('apiVersion', 'apiversion'),
    HEADER.replace('v1beta1', 'v1'),
    HEADER.replace('KubeletConfiguration', 'Config'),
    '{\n\t"apiVersion": "kubelet.config.k8s.io/v1beta1",\n\t"kind": "KubeletConfiguration"\n}',
    '{"apiVersion": "kubelet.config.k8s.io/v1beta1", "kind": "KubeletConfiguration",}',
    '{"apiVersion": "kubelet.config.k8s.io/v1beta1", "kind": "KubeletConfiguration", "maxPods": 1.0}',
  ].map((file) => ({ title: JSON.stringify(file), file, args: [] })),
  ...[
    `${HEADER}maxPods: 5\nsyncFrequency:\nsomething: 1\n`,
    `${HEADER}maxPods: 1\nmaxPods: 2\n`,
    `${HEADER}PodsPerCore: -1\n`,
    `${HEADER}port: 0\n`,
    `${HEADER}maxParallelImagePulls: 5\n`,
    'kind: KubeletConfiguration\n',
    'maxPods: 5\n',
  ].map((dropIn) => ({ title: `drop-in ${JSON.stringify(dropIn)}`, config: '', dropIn, args: [] })),
];

const STATIC_CPUS = 'cpuManagerPolicy: static | reservedSystemCPUs: "0"';
const STATIC_MEMORY =
  'memoryManagerPolicy: Static | systemReserved: {memory: 100Mi} | evictionHard: {memory.available: 100Mi}';

/** The kubelet judges these later, as it builds its managers. They suit a machine with 2 to 99 CPUs and one NUMA node. */
export const STARTED = [
  ...samples(`
maxPods: 50
kubeReserved: {cpu: 100m, memory: 1e6, pid: "1000", ephemeral-storage: 1Mi}
kubeReserved: {cpu: 100m, memory: "1e6", pid: "1000", ephemeral-storage: 1Mi}
kubeReserved: {cpu: "100"}
kubeReserved: {cpu: "100"} | reservedSystemCPUs: "0"
kubeReserved: {memory: 1GB}
kubeReserved: {memory: Mi}
systemReserved: {storage: 1Gi}
systemReserved: {memory: 100Ti}
systemReserved: {ephemeral-storage: 900Ti}
--system-reserved=ephemeral-storage=
reservedSystemCPUs: 0,99
evictionHard: {memory.available: 100Ti}
evictionHard: {memory.available: "0"}
evictionHard: {memory.available: 100%, nodefs.available: 0%}
evictionHard: {memory.free: 1Mi}
evictionSoft: {memory.available: 1Mi}
evictionSoft: {memory.available: 1Mi} | evictionSoftGracePeriod: {memory.available: 1m}
evictionMinimumReclaim: {memory.available: 0%}
qosReserved: {memory: 1Gi}
cpuManagerPolicy: Static | reservedSystemCPUs: "0"
cpuManagerPolicy: static
cpuManagerPolicyOptions: {full-pcpus-only: "true"}
${STATIC_CPUS} | cpuManagerPolicyOptions: {full-pcpus-only: "true"}
${STATIC_CPUS} | cpuManagerPolicyOptions: {align-by-socket: "true"}
memoryManagerPolicy: static
${STATIC_MEMORY}
${STATIC_MEMORY} | reservedMemory: [{numaNode: 0, limits: {memory: 100Mi}}]
${STATIC_MEMORY} | reservedMemory: [{numaNode: 0, limits: {memory: 200Mi}}]
${STATIC_MEMORY} | reservedMemory: [{numaNode: 7, limits: {memory: 200Mi}}]
topologyManagerPolicyOptions: {nonsense: "true"}
allowedUnsafeSysctls: [net.core.somaxconn, kernel.msg*]
allowedUnsafeSysctls: [vm.max_map_count]
containerLogMaxFiles: 1
containerLogMaxSize: 10MB
configMapAndSecretChangeDetectionStrategy: watch
authorization: {mode: RBAC}
systemCgroups: / | cgroupRoot: /
address: node1
cgroupDriver: Cgroupfs
clusterDNS: [dns.example]
--cloud-provider=aws
--cloud-provider=external
--image-credential-provider-config=/etc/none.yaml --image-credential-provider-bin-dir=/usr/bin
--no-such-flag=1
featureGates: {NoSuchGate: true}
`),
  ...[
    ['cpu_manager_state', '', ''],
    ['cpu_manager_state', '{"policyName":"none","defaultCpuSet":"","checksum":1353318690}', ''],
    ['cpu_manager_state', '{"policyName":"none","defaultCpuSet":"","checksum":14413152}', ''],
    ['cpu_manager_state', '{"policyName":"none","defaultCpuSet":"","checksum":1353318690}', STATIC_CPUS],
    ['cpu_manager_state', '{"policyName":"static","defaultCpuSet":"0-99"}', STATIC_CPUS],
    [
      'cpu_manager_state',
      '{"policyName":"none","defaultCpuSet":"0","entries":{"b":{"c":"1","d":"3"},"a":{"e":"2"}},"checksum":3974300943}',
      '',
    ],
    ['memory_manager_state', '{"policyName":"None","machineState":{},"checksum":4236770233}', ''],
    ['memory_manager_state', '{"policyName":"None","mach', ''],
    ['dra_manager_state', '', ''],
    ['allocated_pods_state', '', ''],
    ['actuated_pods_state', '', ''],
    ['pod_status_manager_state', '', ''],
    ['device-plugins/kubelet_internal_checkpoint', '', ''],
  ].map(([name, text, config]) => ({
    ...samples(config)[0],
    title: `${name} holds ${text} ${config}`,
    state: { name, text },
  })),
];
