import { faults } from '../signature.ts';

const CLUSTER = { layer: 'cluster', effect: 'cluster', curedBy: ['api'], recurs: true } as const;
const EARLIER = ['os', 'host', 'runtime', 'kubelet', 'pods', 'bootstrap'] as const;
/** The kubelet's requests to the API server. */
const REQUEST = String.raw`(?:register node|lease|reflector\.go|Failed to (?:list|watch)|node status|certificate signing request|signed certificate|CSINode|write event|contact API server|https://\S{1,200}/apis?/)`;
/** Agents on the host, such as log shippers, use the same client and log the same errors. The rest may wrap a kubelet. */
const NO_STRANGER = String.raw`(?!.{0,100}? (?![\w.-]{0,60}(?:kube|k3s|rke2|k0s|shift|origin|docker|podman|rkt|env|sh\[))[a-z][\w.-]{1,60}\[\d+\]: [IWEF]\d{4} )`;
const during = (pattern: string): RegExp => new RegExp(`^${NO_STRANGER}(?=.*?${REQUEST}).*?${pattern}`, 'i');

const ACCESS = faults(CLUSTER, [
  {
    says: [
      'proxyconnect tcp',
      'Proxy Authentication Required',
      '": Forbidden',
      '": Service Unavailable',
      '": Bad Gateway',
    ],
    also: during(''),
    check: 'proxy',
    summary: "the kubelet's requests to the API server go to a proxy, and fail there",
    fix: "Add the API server's name and address to NO_PROXY in the kubelet's environment, and restart it.",
  },
  {
    says: [' on [::1]:53', ' on 127.0.0.1:53'],
    also: during(String.raw`lookup (\S+) on (?:\[::1\]|127\.0\.0\.1):53:.{0,80}refused`),
    check: 'api-dns',
    summary: 'the kubelet cannot look up %s: the host has no name server',
    fix: 'See that /etc/resolv.conf exists, is no link to nothing, and has a nameserver line. The DNS record may well be right.',
  },
  {
    says: ['no such host'],
    also: during(String.raw`lookup ([^\s:]+)`),
    check: 'api-dns',
    summary: 'DNS has no record of %s',
    fix: 'Add a record for %s on the name server that the line names, or give the host a name server that has it.',
  },
  {
    says: ['dial tcp: lookup '],
    also: during(String.raw`lookup ([^\s:]+)`),
    check: 'api-dns',
    summary: 'the kubelet cannot look up %s: the name server gives no answer',
    fix: 'See that the name server in the line runs and can be reached, or correct /etc/resolv.conf.',
  },
  {
    says: ['certificate has expired or is not yet valid'],
    also: during(' is before '),
    check: 'clock',
    summary: "this host's clock is behind the API server's certificate",
    fix: 'Correct the clock, and turn on time synchronisation.',
  },
  {
    says: ['certificate has expired or is not yet valid'],
    also: during(''),
    check: 'api-server',
    summary: "the API server's certificate has expired, or the clock is wrong",
    fix: 'Check the clock. Then renew the certificates (kubeadm certs renew all) and restart the control plane. In an OKD install, make new Ignition configs.',
  },
  {
    says: ['certificate signed by unknown authority'],
    also: during(''),
    check: 'api-server',
    summary: "the kubelet does not trust the API server's certificate",
    fix: 'The kubeconfig is from another cluster or an earlier install, or a load balancer ends TLS. Join the node again, or pass TLS through.',
  },
  {
    says: ['x509: certificate is valid for', 'x509: cannot validate certificate'],
    also: during(''),
    check: 'api-server',
    summary: "the API server's certificate does not carry the name in the kubeconfig",
    fix: "Add that name to the API server's certificate (kubeadm: certSANs), or use one that it has.",
  },
  {
    says: ['server gave HTTP response to HTTPS client', 'first record does not look like a TLS handshake'],
    also: during(''),
    unless: /image|probe/i,
    check: 'api-server',
    summary: "what listens at the API server's address does not speak TLS",
    fix: 'Correct the port in the kubeconfig, or make the load balancer pass it through as plain TCP (HAProxy: mode tcp).',
  },
  {
    says: [
      'Current certificate is expired',
      'Client certificate has expired',
      'currently active client certificate has expired',
    ],
    check: 'credentials',
    summary: "the kubelet's client certificate has expired",
    fix: "Approve the node's pending certificate request (kubectl get csr), or join the node again.",
  },
  {
    says: [
      'is not allowed to modify node',
      'can only access node lease with the same name',
      'can only access CSINode with the same name',
    ],
    check: 'node-name',
    summary: "the node's name differs from the name in its certificate",
    fix: 'Give the host its earlier name back, or set --hostname-override to it. Or join it again under the new name.',
  },
  {
    says: ['is not allowed to modify labels', 'is not allowed to set the following labels'],
    check: 'node-labels',
    summary: 'the API server does not let the node give itself a label',
    fix: 'Remove that label from --node-labels, and set it with kubectl label node.',
  },
  {
    says: ['getting credentials: '],
    also: during(''),
    check: 'credentials',
    summary: "the credential plugin in the kubelet's kubeconfig is missing or fails",
    fix: 'Install the program that exec.command names in the kubeconfig, and run it as root to see its error.',
  },
  {
    says: ['metadata.name: Invalid value'],
    also: /Node "|register node/,
    check: 'node-name',
    summary: 'the host name is not a valid node name',
    fix: 'Rename the host with lower-case letters, digits, dashes and dots, or set --hostname-override.',
  },
  {
    says: [
      'Unauthorized',
      'the server has asked for the client to provide credentials',
      'remote error: tls: bad certificate',
      'remote error: tls: expired certificate',
    ],
    also: during(''),
    unless: /image/i,
    failsFrom: { lines: 2 },
    check: 'credentials',
    summary: "the API server refuses the kubelet's credentials",
    fix: 'The client certificate or bootstrap token has expired, or is from another cluster. Join the node again with a new token.',
  },
  {
    says: ['User "system:anonymous" cannot'],
    // Installers and load balancers poll /healthz without credentials.
    unless: /cannot get path/,
    failsFrom: { lines: 3 },
    check: 'credentials',
    summary: 'the kubelet has no client certificate yet',
    fix: "Approve the node's certificate request: kubectl get csr, then kubectl certificate approve NAME (OKD: oc adm certificate approve).",
  },
  {
    says: [
      'cannot create resource "nodes"',
      'cannot create nodes',
      'cannot create resource "certificatesigningrequests"',
      'cannot create certificatesigningrequests',
    ],
    also: /User "([^"]{1,200})"/,
    failsFrom: { lines: 2 },
    check: 'credentials',
    summary: 'the API server does not let the user %s add a node',
    fix: "A node's certificate needs O=system:nodes and CN=system:node:NAME, and the API server --authorization-mode=Node,RBAC. A bootstrap user needs the cluster role system:node-bootstrapper.",
  },
  {
    says: [
      "not found in the host's network interfaces",
      'failed to validate nodeIP',
      "can't get ip address of node",
      'no default routes found',
    ],
    curedBy: [],
    check: 'node-ip',
    summary: 'the kubelet finds no valid address for the node',
    fix: 'Set --node-ip to an address that this host has.',
  },
]);

const REACH = faults({ ...CLUSTER, echoOf: EARLIER }, [
  {
    says: ['CrashLoopBackOff'],
    also: /container=(kube-apiserver|etcd) /,
    unless: /pod=[^\s_]+_(?!kube-system|openshift-)/,
    failsFrom: { lines: 2 },
    check: 'api-server',
    summary: 'the static pod %s keeps crashing',
    fix: "Read its log (crictl ps -a, then crictl logs). If it is stopped from outside every few minutes, compare the kubelet's and containerd's cgroup drivers.",
  },
  {
    says: [
      'no route to host',
      'network is unreachable',
      'i/o timeout',
      'TLS handshake timeout',
      'Client.Timeout exceeded',
      'connection refused',
      'connection reset by peer',
      '": EOF',
    ],
    also: during(''),
    unless: /dial unix|probe/i,
    vague: true,
    failsFrom: { lines: 3 },
    check: 'api-server',
    summary: 'the kubelet cannot reach the API server',
    fix: 'See that the API server runs at the address in the line, and that the load balancer and firewalls pass its port. On a control plane node that is just starting, wait.',
  },
  {
    says: ['Unable to register node'],
    also: during(''),
    vague: true,
    failsFrom: { lines: 3 },
    check: 'api-server',
    summary: 'the kubelet cannot register its node',
    fix: 'Remove the cause at the end of the line. The kubelet tries again by itself.',
  },
  {
    says: ['NetworkPluginNotReady', 'NetworkReady=false', 'Unable to update cni config'],
    effect: 'pods',
    curedBy: ['network'],
    vague: true,
    failsFrom: { minutes: 10 },
    echoOf: [...EARLIER, 'cluster'],
    check: 'cni',
    summary: 'the node has no pod network',
    fix: "On a new node it comes with the network plugin's pod. Install a network plugin, or read the log of its pod on this node.",
  },
]);

export const CLUSTER_FAULTS = [...ACCESS, ...REACH];
