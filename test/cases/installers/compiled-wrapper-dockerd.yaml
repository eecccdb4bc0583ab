title: dockerd is a compiled wrapper from the Nix store, which puts the directory with containerd and runc on the real daemon's PATH.
# Nixpkgs packages Docker so. The wrapper cannot be read, so the PATH is not known.
base: kubeadm
assume: { kubelet: 1.33.4, docker: 28.3.3, cri-dockerd: 0.4.0, runc: 1.3.0 }
files:
  /etc/NIXOS: ""
  /nix/store/aaaa-moby-28.3.3/bin/dockerd: { program: x86_64 }
  /nix/store/aaaa-moby-28.3.3/libexec/docker/dockerd: { program: x86_64 }
  /nix/store/aaaa-moby-28.3.3/libexec/docker/containerd: { program: x86_64 }
  /nix/store/aaaa-moby-28.3.3/libexec/docker/containerd-shim-runc-v2: { program: x86_64 }
  /nix/store/aaaa-moby-28.3.3/libexec/docker/runc: { program: x86_64 }
  /nix/store/bbbb-cri-dockerd-0.4.0/bin/cri-dockerd: { program: x86_64 }
  /etc/systemd/system/docker.service: |
    [Service]
    Type=notify
    ExecStart=/nix/store/aaaa-moby-28.3.3/bin/dockerd
  /etc/systemd/system/cri-docker.service: |
    [Unit]
    Requires=docker.service
    After=docker.service
    [Service]
    ExecStart=/nix/store/bbbb-cri-dockerd-0.4.0/bin/cri-dockerd
  /etc/systemd/system/multi-user.target.wants/cri-docker.service: { link: ../cri-docker.service }
  /run/docker.sock: { socket: true }
  /run/cri-dockerd.sock: { socket: true }
  /var/lib/kubelet/kubeadm-flags.env: { replace: [[containerd/containerd.sock, cri-dockerd.sock]] }
expect: { verdict: pass }
