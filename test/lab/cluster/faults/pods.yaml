22-cni-config-missing:
  stage: joined
  node: rm $NETWORK
  showsOnPlane: '[ "$(node_ready)" = False ]'
  names: NotReady|no pod network
  normalFor: 150

# The file of a removed add-on sorts first.
23-cni-plugin-missing:
  stage: joined
  node: |
    echo '{"cniVersion": "0.3.1", "name": "k8s-pod-network", "plugins": [{"type": "calico"}]}' > /etc/cni/net.d/05-calico.conflist
  shows: logged 'failed to find plugin'
  names: calico

24-cni-bad-json:
  stage: joined
  node: truncate --size 90 $NETWORK
  shows: logged 'unexpected end of JSON'
  names: 10-pods[.]conflist

25-cni-version:
  stage: joined
  node: sed -i 's/"0.4.0"/"1.1.0"/' $NETWORK
  shows: logged 'incompatible CNI versions'
  names: cniVersion|CNI version|too old

# kubeadm reset leaves the bridge, and the node joins again with another pod subnet.
26-stale-cni0:
  stage: before-join
  node: ip link add cni0 up type bridge; ip address add 10.244.7.1/24 dev cni0
  shows: logged 'already has an IP address'
  names: cni0

# The pod subnet covers the API server's address.
28-pod-subnet-overlaps:
  stage: joined
  node: sed -i 's|10.244.1.0/24|192.0.2.0/25|' $NETWORK
  shows: ip route get 192.0.2.10 | grep cni0
  names: cni0|overlap|pod subnet

# The image was never loaded, and no registry is in reach.
29-pause-missing:
  stage: joined
  node: sed -i 's|localhost/pause:1|registry.k8s.io/pause:3.10.1|' /etc/containerd/config.toml; systemctl restart containerd
  shows: logged 'failed to get sandbox image'
  names: pause|sandbox image

# The line that Docker's package ships, in a version 2 config.
34-cri-disabled:
  stage: before-join
  node: sed -i '1a disabled_plugins = ["cri"]' /etc/containerd/config.toml; systemctl restart containerd || true
  shows: logged 'invalid disabled plugin'
  names: plugin name|disabled_plugins

35-loopback-down:
  stage: joined
  node: ip address flush dev lo; ip link set lo down; systemctl restart containerd || true
  shows: logged 'cannot assign requested address'
  names: loopback|127[.]0[.]0[.]1
