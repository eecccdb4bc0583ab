import type { Cause } from './cause.ts';

export const CLUSTER_CAUSES = {
  'api-int-unresolved': {
    check: 'api-dns',
    summary: 'the bootstrap host cannot resolve api-int',
    fix: "Add a DNS record for api-int that points at the load balancer. Where the cluster's own pods serve that name, it comes by itself.",
  },
  'api-name-unknown': {
    check: 'api-dns',
    summary: "DNS has no record of the API server's name",
    fix: "Add a record for that name, pointing at the API server or its load balancer, on the host's name server. Or give the host a name server that has it.",
  },
  'name-server-silent': {
    check: 'api-dns',
    summary: 'the name server gives no answer',
    fix: "See that the name server runs, can be reached and serves the cluster's zone, or correct /etc/resolv.conf.",
  },
  'no-name-server': {
    check: 'api-dns',
    summary: 'the host has no name server',
    fix: 'Give the host a name server, by DHCP or with nameserver= on the kernel command line; a static ip= sets none. See that /etc/resolv.conf exists, is no link to nothing, and lists it. The DNS record may well be right.',
  },
  'api-certificate-expired': {
    check: 'api-server',
    summary: "the API server's certificate has expired, or the clock is wrong",
    fix: 'Check the clock. Then renew the certificates (kubeadm certs renew all) and restart the control plane. In an OKD install, make new Ignition configs.',
    okdFix:
      "Check the clock. During an install, make new Ignition configs and reprovision every host. A cluster that was off renews its certificates once the masters' requests are approved (oc get csr).",
  },
  'api-certificate-untrusted': {
    check: 'api-server',
    summary: "the kubelet does not trust the API server's certificate",
    fix: 'The kubeconfig is from another cluster or an earlier install, or a load balancer ends TLS. Join the node again, or pass TLS through.',
  },
  'api-certificate-wrong-name': {
    check: 'api-server',
    summary: "the API server's certificate does not carry the name in the kubeconfig",
    fix: "Add that name to the API server's certificate (kubeadm: certSANs), or use one that it has.",
  },
  'api-not-tls': {
    check: 'api-server',
    summary: "what listens at the API server's address does not speak TLS",
    fix: 'Correct the port in the kubeconfig, or make the load balancer pass it through as plain TCP (HAProxy: mode tcp).',
  },
  'api-unreachable': {
    check: 'api-server',
    summary: 'the kubelet cannot reach the API server',
    fix: 'See that the API server runs at that address, and that the load balancer and firewalls pass its port. On a control plane node that is just starting, wait.',
  },
  'config-server-unreachable': {
    check: 'api-server',
    summary: 'Ignition cannot reach the machine config server on port 22623',
    fix: 'See that the bootstrap host has come as far as waiting for masters, that the load balancer forwards 22623 to it, and that no firewall is in the way.',
  },
  'node-not-registered': {
    check: 'api-server',
    summary: 'the kubelet cannot register its node',
    fix: 'Remove the cause at the end of the error. The kubelet tries again by itself.',
  },
  'clock-behind': {
    check: 'clock',
    summary: "this host's clock is behind the API server's certificate",
    fix: 'Correct the clock, and turn on time synchronisation.',
  },
  'registry-certificate-expired': {
    check: 'clock',
    summary: "the registry's certificate is not valid at this host's time",
    fix: "Correct the host's clock. If it is right, renew the registry's certificate.",
  },
  'client-ca-unusable': {
    check: 'credentials',
    summary: 'the kubelet cannot load its client CA file',
    fix: 'Copy the CA that clientCAFile names, often /etc/kubernetes/pki/ca.crt, from a control plane node.',
  },
  'client-certificate-expired': {
    check: 'credentials',
    summary: "the kubelet's client certificate has expired",
    fix: "Check the clock first. Then approve the node's pending certificate request (kubectl get csr), or join the node again. On a control plane node, make a new kubeconfig with kubeadm kubeconfig user --org system:nodes --client-name system:node:NAME.",
    okdFix:
      'Check the clock first. The kubelet asks for a new certificate by itself: approve that with oc get csr, then oc adm certificate approve NAME, and then its serving request too.',
  },
  'client-certificate-pending': {
    check: 'credentials',
    summary: 'the kubelet has no client certificate yet',
    fix: "Approve the node's certificate request: kubectl get csr, then kubectl certificate approve NAME (OKD: oc adm certificate approve).",
  },
  'credential-plugin-fails': {
    check: 'credentials',
    summary: "the credential plugin in the kubelet's kubeconfig is missing or fails",
    fix: 'Install the program that exec.command names in the kubeconfig, and run it as root to see its error.',
  },
  'credentials-refused': {
    check: 'credentials',
    summary: "the API server refuses the kubelet's credentials",
    fix: 'The client certificate or bootstrap token has expired, or is from another cluster. Join the node again with a new token.',
  },
  'kubeconfig-unusable': {
    check: 'credentials',
    summary: 'the kubelet has no usable kubeconfig',
    fix: 'Restore the kubeconfig, and the certificate and key that it names, or join the node again.',
  },
  'node-not-authorized': {
    check: 'credentials',
    summary: "the API server does not let the kubelet's user add a node",
    fix: "A node's certificate needs O=system:nodes and CN=system:node:NAME, and the API server --authorization-mode=Node,RBAC. A bootstrap user needs the cluster role system:node-bootstrapper.",
  },
  'serving-certificate-unusable': {
    check: 'credentials',
    summary: "the kubelet's serving certificate or key is missing or unusable",
    fix: 'Restore the pair that tlsCertFile and tlsPrivateKeyFile name. For a self-signed pair, delete both kubelet.crt and kubelet.key in /var/lib/kubelet/pki.',
  },
  'webhook-needs-kubeconfig': {
    check: 'credentials',
    summary: 'webhook authentication or authorization needs a kubeconfig',
    fix: 'Give the kubelet --kubeconfig. A standalone kubelet needs the webhook off and authorization.mode: AlwaysAllow.',
  },
  'api-behind-proxy': {
    check: 'proxy',
    summary: "the kubelet's requests to the API server go to a proxy, and fail there",
    fix: "Add the API server's name and address to NO_PROXY in the kubelet's environment, and restart it.",
  },
  'proxy-unusable': {
    check: 'proxy',
    summary: 'the proxy cannot be reached, or refuses the request',
    fix: "Correct the proxy's address and credentials, or put the registry in NO_PROXY (install-config.yaml: proxy).",
  },
  'api-name-leads-here': {
    check: 'api-dns',
    summary: "the hosts file sends the API server's name to this host itself",
    fix: 'Take the name out of that line of /etc/hosts.',
  },
  'api-name-malformed': {
    check: 'api-dns',
    summary: "the API server's name is no host name",
    fix: 'Correct the name where it is set.',
  },
  'lookup-loses-answer': {
    check: 'api-dns',
    summary: "the name servers know the name, and this host's lookup does not find it",
    fix: 'Look at the hosts line of /etc/nsswitch.conf, and at systemd-resolved, nscd or sssd.',
  },
  'lookup-slow': {
    check: 'api-dns',
    summary: 'lookups are slow',
    fix: 'Look in /etc/nsswitch.conf for a source that hangs, and for a name server or firewall that drops AAAA queries.',
  },
  'name-server-in-cluster': {
    check: 'api-dns',
    summary: "the only name server is the cluster's own DNS",
    fix: 'Add a name server outside the cluster.',
  },
  'name-servers-disagree': {
    check: 'api-dns',
    summary: 'the name servers disagree',
    fix: 'Give each of them the same record, or ask only those that have it.',
  },
  'nsswitch-skips-dns': {
    check: 'api-dns',
    summary: '/etc/nsswitch.conf does not get to the name servers',
    fix: 'Start its hosts line with "files dns".',
  },
  'clock-ahead': {
    check: 'clock',
    summary: "this host's clock is ahead",
    fix: 'Correct the clock, and turn on time synchronisation.',
  },
  'clock-not-synchronised': {
    check: 'clock',
    summary: 'the clock is not synchronised',
    fix: 'Run a time service, with a server that this host can reach on UDP port 123.',
  },
  'client-certificate-expiring': {
    check: 'credentials',
    summary: 'the client certificate expires within 30 days',
    fix: 'Set rotateCertificates: true, and restart the kubelet.',
  },
  'kubeadm-leftovers': {
    check: 'log',
    summary: 'kubeadm finds files of an earlier init or join',
    fix: 'If this node is not at work in a cluster, run kubeadm reset, which deletes them and any etcd data, and try again.',
  },
  'version-skew': {
    check: 'api-server',
    summary: "the node's version does not fit the cluster's",
    fix: "Install the kubelet and kubeadm of the control plane's minor version, or upgrade the control plane first. A kubelet must never be newer than its API server.",
  },
  'upgrade-skips-releases': {
    check: 'registration',
    summary: 'the upgrade skips a minor release',
    fix: 'Upgrade one minor release at a time, the control plane first, and check before each step.',
  },
  'join-token-invalid': {
    check: 'credentials',
    summary: 'the cluster does not know the join token',
    fix: 'A token lasts 24 hours by default. Make a new join command on a control plane node: kubeadm token create --print-join-command.',
  },
  'join-ca-hash-wrong': {
    check: 'credentials',
    summary: "the CA hash in the join command is not this cluster's",
    fix: 'Make a new join command on a control plane node: kubeadm token create --print-join-command.',
  },
  'node-name-taken': {
    check: 'node-name',
    summary: 'the cluster already has a ready Node of this name',
    fix: 'Give this host a name of its own (hostnamectl set-hostname, or --node-name). If that Node is this very host, delete it first with kubectl delete node.',
  },
  'node-deleted': {
    check: 'api-server',
    summary: 'the cluster no longer has this Node',
    fix: 'Restart the kubelet, which registers only at its start. If the Node goes again, see whether a cloud controller deletes it.',
  },
  'serving-certificate-pending': {
    check: 'credentials',
    summary: 'the kubelet has no serving certificate, so logs and exec fail',
    fix: 'Approve its kubelet-serving request: kubectl get csr, then kubectl certificate approve NAME. Kubernetes approves none by itself.',
  },
  'api-server-unhealthy': {
    check: 'api-server',
    summary: 'the API server is unhealthy',
    fix: "On a control-plane node, read the API server's log (crictl ps -a, then crictl logs). If a load balancer gives this answer, look at its back ends.",
  },
  'api-certificate-expiring': {
    check: 'api-server',
    summary: "the API server's certificate expires within 30 days",
    fix: 'Renew it on each control-plane node (kubeadm certs renew all), and restart the control plane.',
  },
  'authority-expiring': {
    check: 'credentials',
    summary: "the cluster's CA expires within 30 days",
    fix: "Renew the CA on the control plane, and put its new certificate in each node's kubeconfig and clientCAFile. kubeadm certs renew does not renew a CA.",
  },
  'certificate-rotation-overdue': {
    check: 'credentials',
    summary: 'the kubelet has not renewed its certificate',
    fix: "Approve the node's pending certificate request: kubectl get csr, then kubectl certificate approve NAME.",
  },
  'client-certificate-not-this-node': {
    check: 'credentials',
    summary: "the kubelet's client certificate is not this node's",
    fix: 'Issue a certificate with O=system:nodes and CN=system:node:NAME, or join the node again.',
  },
  'serving-certificate-expiring': {
    check: 'credentials',
    summary: "the kubelet's serving certificate expires within 30 days",
    fix: 'Replace the pair, and restart the kubelet.',
  },
  'node-not-ready': {
    check: 'registration',
    summary: 'the Node is not Ready',
    fix: 'Remove the cause that the kubelet gives. journalctl -u kubelet says more.',
  },
  'node-unschedulable': {
    check: 'registration',
    summary: 'the scheduler keeps new pods from the Node',
    fix: 'See its conditions and taints with kubectl describe node.',
  },
  'join-discovery-fails': {
    check: 'join',
    summary: "kubeadm cannot read the cluster's cluster-info",
    fix: "See that this is the API server's address, and that it allows anonymous requests. kubeadm init phase bootstrap-token on a control-plane node restores cluster-info and its role binding. Or join with --discovery-file.",
  },
  'join-config-unreadable': {
    check: 'join',
    summary: "kubeadm cannot read the cluster's configuration",
    fix: "On a control-plane node, run kubeadm init phase upload-config all, with the cluster's --config, which restores the ConfigMaps and their role bindings.",
  },
} as const satisfies Record<string, Cause>;
