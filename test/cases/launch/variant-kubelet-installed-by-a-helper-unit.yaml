title: A oneshot that the unit requires downloads the kubelet.
base: kubeadm-containerd-1.7
files:
  /opt/bin/setup.sh:
    text: |
      #!/bin/bash
      curl -o /opt/bin/kubelet https://dl.example.test/kubelet
      chmod +x /opt/bin/kubelet
    mode: "0755"
  /etc/systemd/system/k8s-setup.service: |
    [Service]
    Type=oneshot
    ExecStart=/opt/bin/setup.sh
  /etc/systemd/system/kubelet.service.d/20.conf: |
    [Unit]
    Requires=k8s-setup.service
    After=k8s-setup.service
    [Service]
    ExecStart=
    ExecStart=/opt/bin/kubelet $KUBELET_KUBECONFIG_ARGS $KUBELET_CONFIG_ARGS $KUBELET_KUBEADM_ARGS
expect: { verdict: pass }
