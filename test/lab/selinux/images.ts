// The lab's VM with an SELinux policy, and with rpm and Ignition to install the agent.
import { readFileSync } from 'node:fs';
import { execa } from 'execa';
import { unpackedPackage } from '../fleet/unpacked.ts';

function image(packages, makePolicy, input = '') {
  // Debian's own installation scripts run in the tree, so its policy is built just as on a real host.
  const script = `
    mkdir -p $ROOT/tmp/debs/partial
    apt-get install -qq --download-only --no-install-recommends -o Debug::NoLocking=1 -o APT::Sandbox::User=root \\
      -o Dir::Cache::pkgcache= -o Dir::State::status=$ROOT/var/lib/dpkg/status -o Dir::Cache::archives=$ROOT/tmp/debs \\
      policycoreutils rpm ${packages} < /dev/null
    install $IGNITION/usr/lib/dracut/modules.d/30ignition/ignition $ROOT/usr/sbin
    unshare --net --mount --pid --fork chroot $ROOT bash -ec '
      mount -t proc proc /proc
      DEBIAN_FRONTEND=noninteractive dpkg --install /tmp/debs/*.deb < /dev/null
      rm -rf /tmp/debs
      umount /proc
      ${makePolicy}
      printf "SELINUX=enforcing\\nSELINUXTYPE=default\\n" > /etc/selinux/config'
    setfiles -m -F -r $ROOT $ROOT/etc/selinux/default/contexts/files/file_contexts $ROOT`;
  return {
    name: script + input,
    change: async (ROOT) =>
      execa('bash', ['-ec', script], { input, env: { ROOT, IGNITION: await unpackedPackage('ignition') } }),
  };
}

export const DEBIAN_POLICY = image('selinux-policy-default', '');

// By the second file pattern CoreOS takes the agent for a kubelet. D-Bus and sshd need the other small files.
export const COREOS_LIKE_POLICY = image(
  'checkpolicy',
  `mkdir -p /etc/selinux/default/{policy,contexts/files}; cd /etc/selinux/default
  cat > policy.te; checkpolicy -U allow -c 33 -o policy/policy.33 policy.te
  printf "%s\\n" "/.* u:object_r:plain_t" "/usr(/local)?/s?bin/kubelet.* -- u:object_r:kubelet_exec_t" > contexts/files/file_contexts
  echo "<busconfig/>" > contexts/dbus_contexts
  echo __default__:u > seusers
  echo r:service_t r:service_t > contexts/default_contexts
  echo r:service_t | tee contexts/failsafe_context > contexts/default_type`,
  readFileSync(new URL('coreos-like.te', import.meta.url), 'utf8'),
);
