# Turns a guest into what kubespray leaves before `kubeadm join`, with bin_dir /opendata/bin, and one fault:
# with runtime=containerd, runc is not on containerd's PATH; with runtime=docker, the cgroup drivers differ.
mkdir -p /opendata/bin
mv /usr/local/bin/kube{let,adm} /opendata/bin/
sed -i 's|^ExecStart=.*|ExecStart=/opendata/bin/kubelet $KUBELET_ARGS|' /etc/systemd/system/kubelet.service
rm /etc/kubernetes/manifests/*
cp /var/lib/kubelet/config.yaml /etc/kubernetes/kubelet-config.yaml
cat > /etc/kubernetes/kubelet.env << 'END'
KUBELET_ARGS="--bootstrap-kubeconfig=/etc/kubernetes/bootstrap-kubelet.conf \
--config=/etc/kubernetes/kubelet-config.yaml \
--kubeconfig=/etc/kubernetes/kubelet.conf"
PATH=/opendata/bin:/usr/local/sbin:/usr/local/bin:/usr/sbin:/usr/bin:/sbin:/bin
END
grep ^PATH= /etc/kubernetes/kubelet.env > /etc/environment

if [ "$runtime" = containerd ]; then
  mv /usr/sbin/runc /opendata/bin/
  rm -f /usr/bin/runc
else
  mkdir -p /etc/docker
  echo '{"exec-opts": ["native.cgroupdriver=cgroupfs"]}' > /etc/docker/daemon.json
  sed -i 's/^After=containerd.service/After=docker.service\nWants=docker.service/' /etc/systemd/system/kubelet.service
  sed -i 's/cgroupDriver: cgroupfs/cgroupDriver: systemd # {{ unrendered }}/' /etc/kubernetes/kubelet-config.yaml
  systemctl --quiet enable docker
fi
systemctl daemon-reload
