# The token has expired, and the cluster has deleted it.
01-token-unknown:
  stage: before-join
  join: { token: oldold.0123456789abcdef }
  shows: logged 'JWS signature'
  names: token

# The load balancer's name is not in the API server's certificate.
03-api-name-not-in-cert:
  stage: before-join
  node: echo '192.0.2.10 lb.cluster.example' >> /etc/hosts
  join: { endpoint: "lb.cluster.example:6443" }
  shows: logged 'certificate is valid for'
  names: another name|not carry

# The machine is a clone of a node that is Ready.
04-node-name-taken:
  stage: before-join
  plane: create_node node1
  join: {}
  shows: logged 'already exists in the cluster'
  names: already|is taken

# /etc/kubernetes was wiped, but the kubelet has kept its certificate from an earlier cluster.
06-leftover-client-cert:
  stage: before-join
  node: |
    other_ca /run/old
    openssl req -x509 -newkey rsa:2048 -nodes -subj /O=system:nodes/CN=system:node:node1 -CA /run/old.crt -CAkey /run/old.key \
      -days 300 -addext extendedKeyUsage=clientAuth -addext basicConstraints=CA:false -keyout /run/client.key -out /run/client.crt
    mkdir -p /var/lib/kubelet/pki
    cd /var/lib/kubelet/pki
    cat /run/client.crt /run/client.key > kubelet-client-old.pem
    ln -s $PWD/kubelet-client-old.pem kubelet-client-current.pem
  join: {}
  shows: logged 'Unauthorized|provide credentials|system:anonymous'
  names: earlier cluster|another cluster|other cluster|unauthorized|401|not signed|refuses the (kubelet|cred|cert)

07-csr-not-approved:
  stage: before-join
  plane: kubectl delete clusterrolebinding kubeadm:node-autoapprove-bootstrap
  showsOnPlane: kubectl get csr | grep Pending
  names: approv|certificate (signing )?request|CSR|no client certificate
  normalFor: 150
  undo: kubeadm init phase bootstrap-token --config /opt/cluster/kubeadm.yaml

# The control plane was rebuilt with a new CA.
09-ca-rotated:
  stage: joined
  node: |
    other_ca /run/old
    cp /run/old.crt $PKI/ca.crt
    sed -i "s|\(authority-data:\).*|\1 $(base64 -w0 /run/old.crt)|" /etc/kubernetes/kubelet.conf
  shows: logged 'unknown authority'
  names: unknown authority|not trust

10-hostname-changed:
  stage: joined
  node: echo node1-new > /etc/hostname; hostname node1-new
  shows: logged 'node1-new.* is forbidden'
  names: node name

# A running kubelet does not register again.
11-node-deleted:
  stage: joined
  plane: kubectl delete node node1
  noRestart: true
  shows: journalctl --unit kubelet --since -2s | grep 'node1.* not found'
  names: no node|node.*(not found|deleted|not registered|does not exist|is gone)|404
  normalFor: 150

# The node was off for longer than its certificate lasts.
12-client-cert-expired:
  stage: joined
  plane: tar -C $PKI -c ca.crt ca.key | base64
  node: |
    base64 --decode | tar -C /run -x
    current=/var/lib/kubelet/pki/kubelet-client-current.pem
    { redate $current $current /run/ca -400; openssl pkey -in $current; } > /run/expired.pem
    cp /run/expired.pem $current
  shows: logged 'certificate.* expired'
  names: expired

# A container has no clock of its own, so the API server's certificate starts tomorrow instead.
13-clock-behind:
  stage: joined
  plane: redate_api_server 1
  shows: logged 'current time .* is before'
  names: not valid yet
  undo: redate_api_server -1

# A proxy for image pulls was set with no NO_PROXY, and does not answer.
14-proxy-dead:
  stage: joined
  node: |
    mkdir -p /etc/systemd/system/kubelet.service.d
    printf '%s\n' '[Service]' Environment=HTTPS_PROXY=http://192.0.2.10:3128 > /etc/systemd/system/kubelet.service.d/proxy.conf
  shows: logged proxyconnect
  names: proxy

# A local load balancer, as kubespray has, accepts connections and has no back end.
15-lb-no-backends:
  stage: joined
  node: |
    sed -i 's/^192.0.2.10/127.0.0.1/' /etc/hosts
    systemd-run socat TCP-LISTEN:6443,fork,reuseaddr TCP:192.0.2.10:6444
  shows: logged '6443.*(EOF|connection reset)'
  names: closes the connection

17-api-name-gone:
  stage: joined
  node: sed -i /api.cluster.example/d /etc/hosts
  shows: logged 'lookup api.cluster.example'
  names: api[.]cluster[.]example

19-role-label:
  stage: before-join
  node: echo KUBELET_EXTRA_ARGS=--node-labels=node-role.kubernetes.io/worker= > /etc/default/kubelet
  shows: logged 'unknown .* labels'
  names: node-role

20-api-cert-expired:
  stage: joined
  plane: redate_api_server -366
  shows: logged 'current time .* is after'
  names: expired
  undo: redate_api_server -1

21-node-ip-stale:
  stage: joined
  node: echo KUBELET_EXTRA_ARGS=--node-ip=192.0.2.99 > /etc/default/kubelet
  shows: logged 'not found in the host'
  names: node-ip

# Nothing approves the request, so logs and exec fail.
33-serving-csr-pending:
  stage: joined
  node: "echo 'serverTLSBootstrap: true' >> /var/lib/kubelet/config.yaml"
  showsOnPlane: kubectl get csr | grep 'kubelet-serving.*Pending'
  names: serving certificate
  normalFor: 150
