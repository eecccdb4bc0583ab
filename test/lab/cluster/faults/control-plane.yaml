# A year has passed without an upgrade.
50-certs-expired:
  stage: control-plane
  node: |
    for name in apiserver apiserver-kubelet-client; do redate_in_place $name ca -366; done
    for name in apiserver-etcd-client etcd/server etcd/peer; do redate_in_place $name etcd/ca -366; done
    redate_in_place front-proxy-client front-proxy-ca -366
  shows: pod_logged 'certificate has expired'
  names: expired

# An edit has left a line wrongly indented.
52-manifest-bad-yaml:
  stage: control-plane
  node: sed -i 's/^    - --allow-privileged=true/&\n  - --audit-log-maxage=30/' $MANIFESTS/kube-apiserver.yaml
  shows: logged 'Could not process manifest file'
  names: kube-apiserver[.]yaml

# The kubelet reads the backup too, so the edit has no effect.
54-manifest-backup-wins:
  stage: control-plane
  node: |
    cp $MANIFESTS/kube-apiserver.yaml{,.bak}
    sed -i 's/^    - --allow-privileged=true/&\n    - --audit-log-maxage=30/' $MANIFESTS/kube-apiserver.yaml
  shows: pgrep --list-full --exact kube-apiserver | grep -v audit-log-maxage
  names: "[.]bak"
  mended: pgrep --list-full --exact kube-apiserver | grep audit-log-maxage

56-etcd-db-damaged:
  stage: control-plane
  node: dd if=/dev/zero of=/var/lib/etcd/member/snap/db bs=4k count=2 conv=notrunc
  shows: pod_logged 'panic.*invalid database' && ! pgrep --exact etcd
  names: etcd.*(database|bbolt|panic|damaged|corrupt)

# No registry is in reach.
58-image-missing:
  stage: control-plane
  node: sed -i 's/kube-apiserver:v1.34.3/kube-apiserver:v1.34.4/' $MANIFESTS/kube-apiserver.yaml
  shows: logged 'ErrImagePull'
  names: image

# A load balancer on the node listens on the API server's own port.
60-port-6443-taken:
  stage: control-plane
  node: |
    systemd-run socat TCP-LISTEN:6443,fork,reuseaddr TCP:127.0.0.1:6444
    wait_for socat -u /dev/null TCP:127.0.0.1:6443
  shows: pod_logged 'address already in use'
  names: 6443 is taken
