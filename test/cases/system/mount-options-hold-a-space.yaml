title: Docker Desktop's mount in WSL gives /proc/mounts a line of seven fields.
base: kubeadm-containerd-1.7
files:
  /proc/mounts:
    append: |
      C:\134Program\040Files\134Docker /Docker/host 9p rw,noatime,aname=drvfs;path=C:\Program Files\Docker\Docker\resources;symlinkroot=/mnt/,trans=fd 0 0
expect: { verdict: fail, names: [ /Docker/host ] }
