title: nvidia-container-runtime's config is named by a variable of containerd's unit.
base: kubeadm-containerd-1.7
files:
  /usr/bin/nvidia-container-runtime: { program: x86_64 }
  /etc/containerd/config.toml:
    append: |2
        BinaryName = "/usr/bin/nvidia-container-runtime"
  /usr/sbin/runc: null
  /opt/oci/runc: { program: x86_64 }
  /opt/nv/config.toml: |
    [nvidia-container-runtime]
    runtimes = ["/opt/oci/runc"]
  /etc/systemd/system/containerd.service.d/50-site.conf: |
    [Service]
    Environment=NVIDIA_CTK_CONFIG_FILE_PATH=/opt/nv/config.toml
expect: { verdict: pass }
