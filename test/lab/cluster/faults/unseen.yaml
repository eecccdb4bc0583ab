# Written without sight of the agent's source or its list of checks. Each `names` was fixed before the first run.

# Hardening has taken away anonymous access to cluster-info.
u01-cluster-info-forbidden:
  stage: before-join
  plane: kubectl --namespace kube-public delete rolebinding kubeadm:bootstrap-signer-clusterinfo
  join: {}
  shows: logged 'cluster-info.* is forbidden'
  names: cluster-info.*(forbidden|403|anonymous)|(forbid|403|anonymous|refuses).*cluster-info
  undo: kubeadm init phase bootstrap-token --config /opt/cluster/kubeadm.yaml

# The control plane's firewall was never opened for the new node.
u02-firewall-drops-6443:
  stage: before-join
  plane: iptables -I INPUT -s 192.0.2.15 -p tcp --dport 6443 -j DROP
  join: {}
  shows: logged 'cluster-info.*(Timeout|timeout|deadline exceeded)'
  names: firewall|6443.*(timed out|time-?out|no answer|not answer)
  undo: iptables -D INPUT -s 192.0.2.15 -p tcp --dport 6443 -j DROP

# A first join failed halfway, and nobody ran kubeadm reset.
u04-half-joined:
  stage: before-join
  plane: cat $PKI/ca.crt
  node: |
    mkdir -p $PKI
    cat > $PKI/ca.crt
    config() { kubectl --kubeconfig /etc/kubernetes/bootstrap-kubelet.conf config "$@"; }
    config set-cluster kubernetes --server https://$API --certificate-authority $PKI/ca.crt --embed-certs
    config set-credentials bootstrap --token abcdef.0123456789abcdef
    config set-context bootstrap --cluster kubernetes --user bootstrap
    config use-context bootstrap
  join: {}
  shows: logged 'ERROR FileAvailable'
  names: (ca[.]crt|bootstrap-kubelet[.]conf).*(already|exists|left)|(already|left|earlier).*(ca[.]crt|bootstrap-kubelet[.]conf)

# A policy engine was removed, and its webhook was not.
u05-dead-webhook:
  stage: before-join
  plane: |
    kubectl create -f - << 'YAML'
    apiVersion: admissionregistration.k8s.io/v1
    kind: ValidatingWebhookConfiguration
    metadata: { name: policy }
    webhooks:
      - name: validate.policy.example
        admissionReviewVersions: [v1]
        sideEffects: None
        failurePolicy: Fail
        clientConfig: { service: { namespace: policy, name: policy } }
        rules: [{ apiGroups: [""], apiVersions: [v1], operations: [CREATE], resources: [nodes] }]
    YAML
  shows: logged 'failed calling webhook'
  names: webhook
  normalFor: 20
  undo: kubectl delete validatingwebhookconfiguration policy

# The cluster was made on Ubuntu, and this node has no systemd-resolved.
u07-resolv-conf-missing:
  stage: joined
  node: |
    sed -i /^resolvConf:/d /var/lib/kubelet/config.yaml
    echo 'resolvConf: /run/systemd/resolve/resolv.conf' >> /var/lib/kubelet/config.yaml
  shows: logged 'resolve/resolv.conf. no such file'
  names: /run/systemd/resolve/resolv[.]conf

# The move from Docker to containerd has left the old socket in the flags.
u08-old-runtime-socket:
  stage: joined
  node: sed -i 's|"$| --container-runtime-endpoint=unix:///var/run/cri-dockerd.sock"|' /var/lib/kubelet/kubeadm-flags.env
  shows: logged 'cri-dockerd.sock.*no such file'
  names: cri-dockerd[.]sock

# An upgrade has kept a flag that the kubelet no longer has.
u09-removed-flag:
  stage: joined
  node: sed -i 's|"$| --container-runtime=remote"|' /var/lib/kubelet/kubeadm-flags.env
  shows: logged 'unknown flag. --container-runtime'
  names: --container-runtime(?!-)

# The GPU toolkit was removed, and is still containerd's default runtime.
u10-default-runtime-gone:
  stage: joined
  node: |
    cri='plugins."io.containerd.grpc.v1.cri".containerd'
    grep -qF "[$cri]" /etc/containerd/config.toml || echo "[$cri]" >> /etc/containerd/config.toml
    sed -i '/default_runtime_name/d; /cri"[.]containerd\]/a default_runtime_name = "nvidia"' /etc/containerd/config.toml
    printf '%s\n' "[$cri.runtimes.nvidia]" 'runtime_type = "io.containerd.runc.v2"' \
      "[$cri.runtimes.nvidia.options]" 'BinaryName = "/usr/bin/nvidia-container-runtime"' >> /etc/containerd/config.toml
    systemctl restart containerd
  shows: logged 'nvidia-container-runtime.*no such file'
  names: nvidia-container-runtime

# Unclean reboots have leaked every address of the pod subnet.
u11-leases-leaked:
  stage: joined
  node: |
    mkdir -p /var/lib/cni/networks/pods
    for host in {2..254}; do printf '%064x\r\neth0' $host > /var/lib/cni/networks/pods/10.244.1.$host; done
  shows: logged 'no IP addresses available'
  names: no IP addresses|leases?\b.*(used|taken|left|stale)|/var/lib/cni/networks

# The power failed just after a rotation.
u12-client-cert-empty:
  stage: joined
  node: truncate --size 0 /var/lib/kubelet/pki/kubelet-client-current.pem
  shows: logged 'failed to run Kubelet|PEM data'
  names: kubelet-client.*(empty|PEM data|no certificate|not a certificate|damaged)|empty.*kubelet-client

# The kubelet's directory has a volume of its own, which is nearly full.
u13-disk-pressure:
  stage: joined
  node: |
    systemctl stop kubelet
    cp -a /var/lib/kubelet /run/kubelet-copy
    mount -t tmpfs -o size=32m volume /var/lib/kubelet
    cp -a /run/kubelet-copy/. /var/lib/kubelet
    head -c 30M /dev/zero > /var/lib/kubelet/core
  showsOnPlane: kubectl get node node1 -o 'jsonpath={.status.conditions[?(@.type=="DiskPressure")].status}' | grep True
  names: Disk ?Pressure|nodefs|(disk|file ?system|/var/lib/kubelet).*(full|free)

# A minimal image has no iptables, which the bridge plugin runs.
u14-iptables-missing:
  stage: joined
  node: rm -f /usr/sbin/ip{,6}tables*
  shows: logged 'failed to locate iptables'
  names: iptables.*(not found|missing|not installed)|(no|locate|missing) iptables

# The database has outgrown its quota. A small quota stands in for a large database.
u15-etcd-quota:
  stage: control-plane
  node: sed -i 's/^    - --data-dir=.*/&\n    - --quota-backend-bytes=65536/' $MANIFESTS/etcd.yaml
  shows: pod_logged 'database space exceeded|NOSPACE'
  names: space exceeded|NOSPACE|quota
  normalFor: 20

# The key for encryption at rest is a password, not 32 bytes.
u16-encryption-key-length:
  stage: control-plane
  node: |
    jq -n '{apiVersion: "apiserver.config.k8s.io/v1", kind: "EncryptionConfiguration", resources: [{resources: ["secrets"],
      providers: [{aescbc: {keys: [{name: "key1", secret: ("changeme" | @base64)}]}}, {identity: {}}]}]}' > $PKI/enc.yaml
    sed -i "s|^    - --allow-privileged=true|&\n    - --encryption-provider-config=$PKI/enc.yaml|" $MANIFESTS/kube-apiserver.yaml
  shows: pod_logged 'expected length|expected one of' && ! pgrep --exact kube-apiserver
  names: expected length|key.*length|enc[.]yaml|aescbc
  normalFor: 20

# A renewal by hand has used the cluster's CA in place of etcd's.
u17-etcd-client-wrong-ca:
  stage: control-plane
  node: redate_in_place apiserver-etcd-client ca -1
  shows: pod_logged 'bad certificate|unknown authority|provide a certificate|certificate required'
  names: apiserver-etcd-client.*(sign|issue|CA\b)|etcd.*(bad certificate|unknown authority)
  normalFor: 30

# A second control-plane node was added to etcd and never came up.
u18-etcd-quorum-lost:
  stage: control-plane
  node: |
    etcdctl() { /opt/programs/env/bin/etcdctl --cacert $PKI/etcd/ca.crt --cert $PKI/etcd/peer.crt --key $PKI/etcd/peer.key --endpoints https://127.0.0.1:2379 "$@"; }
    systemctl start kubelet
    wait_for etcdctl endpoint health
    etcdctl member add cp2 --peer-urls https://192.0.2.10:2380
  noRestart: true
  shows: pod_logged 'sent MsgVote request|sent MsgPreVote request'
  names: quorum|no leader|etcd.*(member|election|192[.]0[.]2[.]10)
  normalFor: 30

# The certificates were copied to this node without the service account's key.
u19-service-account-key-missing:
  stage: control-plane
  node: rm $PKI/sa.key
  shows: pod_logged 'sa.key.*no such file'
  names: sa[.]key

# The manifest was moved away for a restore, and never moved back.
u20-etcd-manifest-moved:
  stage: control-plane
  node: mv $MANIFESTS/etcd.yaml /etc/kubernetes/
  shows: pod_logged '2379.*connection refused'
  names: etcd[.]yaml|etcd.*(no manifest|not running|no static pod)|(no|missing).*(manifest|static pod).*etcd|nothing listens.*2379
  normalFor: 30
