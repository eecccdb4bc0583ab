CRI plugin is disabled: toml_top 'disabled_plugins = ["io.containerd.grpc.v1.cri"]'
CRI plugin is disabled by its short name: toml_top 'disabled_plugins = ["cri"]'
config is the one from Docker's package: file $TOML 'disabled_plugins = ["cri"]'
disabled CRI plugin is commented out: toml_top '#disabled_plugins = ["cri"]'
another plugin is disabled: toml_top 'disabled_plugins = ["io.containerd.snapshotter.v1.zfs"]'
containerd config has CRLF: crlf $TOML
containerd config has a BOM: bom $TOML
containerd config has an unquoted string: toml_top 'root = /data/containerd'
containerd config repeats a table: toml "[$CRI]" 'enable_selinux = false'
containerd config repeats a key: toml 'SystemdCgroup = false'
containerd config quotes a boolean: toml_cri 'enable_selinux = "false"'
containerd config has an unknown key: toml_cri 'max_concurent_downloads = 3'
containerd config has a short plugin name: toml '[plugins.cri.registry]' 'config_path = "/etc/containerd/certs.d"'
runtime type is missing: sed -i /runtime_type/d $TOML
runtime type is misspelt: sed -i s/runc.v2/runc.v3/ $TOML
legacy systemd_cgroup is set: toml_cri 'systemd_cgroup = true'
default runtime is not defined: toml "[$CRI.containerd]" 'default_runtime_name = "nvidia"'
default runtime is not installed: |
  toml "[$CRI.containerd]" 'default_runtime_name = "nvidia"' "[$CRI.containerd.runtimes.nvidia]" 'runtime_type = "io.containerd.runc.v2"'
  toml "[$CRI.containerd.runtimes.nvidia.options]" 'BinaryName = "/usr/bin/nvidia-container-runtime"'
spare runtime is not installed: toml "[$CRI.containerd.runtimes.kata]" 'runtime_type = "io.containerd.kata.v2"'
snapshotter is not available: toml "[$CRI.containerd]" 'snapshotter = "zfs"'
snapshotter is misspelt: toml "[$CRI.containerd]" 'snapshotter = "overlay2"'
registry has mirrors: toml "[$CRI.registry.mirrors.\"registry.example\"]" 'endpoint = ["https://mirror.example"]'
registry has mirrors and config_path: |
  toml "[$CRI.registry]" 'config_path = "/etc/containerd/certs.d"'
  toml "[$CRI.registry.mirrors.\"registry.example\"]" 'endpoint = ["https://mirror.example"]'
import matches nothing: toml_top 'imports = ["/etc/containerd/conf.d/*.toml"]'
import is missing: toml_top 'imports = ["/etc/containerd/runtime.toml"]'
import is no TOML: toml_top 'imports = ["/etc/containerd/conf.d/*.toml"]'; file /etc/containerd/conf.d/gpu.toml '[plugins'
broken file is not imported: file /etc/containerd/conf.d/gpu.toml '[plugins'
base runtime spec is missing: sed -i '/runtime_type/a base_runtime_spec = "/etc/containerd/cri-base.json"' $TOML
endpoint is misspelt: endpoint unix:///run/containerd/containerd.socket
endpoint is CRI-O's: endpoint unix:///var/run/crio/crio.sock
endpoint goes through /var/run: endpoint unix:///var/run/containerd/containerd.sock
endpoint has no scheme: endpoint /run/containerd/containerd.sock
containerd's socket moved: toml '[grpc]' 'address = "/run/k8s/containerd.sock"'
containerd's socket moved and the kubelet followed: toml '[grpc]' 'address = "/run/k8s/containerd.sock"'; endpoint unix:///run/k8s/containerd.sock
unused Docker has a broken config: file /etc/docker/daemon.json '{"exec-opts":["native.cgroupdriver=systemd"],}'
