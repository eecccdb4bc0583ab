import t from 'tap';
import check from '../../checks/runtime-endpoint.ts';
import {
  afterFix,
  appended,
  atTop,
  containerd1,
  crio,
  crioDropIn,
  daemonJson,
  docker,
  expectEach,
  kubeletFlags,
  NO_KUBEADM_DROP_IN,
  NOT_JOINED,
  replaced,
} from '../support/runtimes.ts';

const endpoint = (value) => kubeletFlags(`--container-runtime-endpoint=${value}`);
const UNIT = '/usr/lib/systemd/system/containerd.service';
const notEnabled = { '/etc/systemd/system/multi-user.target.wants/containerd.service': null };
const stopped = { '/run/containerd': null };
const criDockerd = (files) => ({ base: 'runtime/cri-dockerd-too-old-for-kubelet', files });
const activated = {
  ...replaced('unix:///run/cri-dockerd.sock', 'fd://', '/usr/lib/systemd/system/cri-docker.service'),
  '/usr/lib/systemd/system/cri-docker.socket': '[Socket]\nListenStream=%t/cri-dockerd.sock\n',
  '/etc/systemd/system/multi-user.target.wants/cri-docker.service': null,
  '/run/cri-dockerd.sock': null,
};

const mendable = {
  'a misspelt socket': [{ base: 'runtime/runtime-endpoint-misspelt' }, /nothing will listen/],
  'two slashes': [containerd1(endpoint('unix://run/containerd/containerd.sock')), /lacks a slash/],
  TCP: [containerd1(endpoint('tcp://127.0.0.1:3735')), /only unix/],
  "dockershim's stale socket": [
    containerd1({ ...endpoint('unix:///var/run/dockershim.sock'), '/run/dockershim.sock': { socket: true } }),
    /left the kubelet in 1.24/,
  ],
  "Docker's own socket": [
    containerd1({ ...endpoint('unix:///run/docker.sock'), '/run/docker.sock': { socket: true } }),
    /not CRI/,
  ],
  'a runtime that is not installed': [containerd1(endpoint('/var/run/crio/crio.sock')), /CRI-O is not installed/],
  'a socket that containerd has left': [
    containerd1(appended('[grpc]', 'address = "/run/k8s/c.sock"')),
    /listens on \/run\/k8s\/c.sock/,
  ],
  'a socket that CRI-O has left': [
    crio(crioDropIn('[crio.api]', 'listen = "/run/o.sock"')),
    /listens on \/run\/o.sock/,
  ],
  'the default endpoint beside CRI-O': [crio(kubeletFlags('')), /default runtime endpoint/],
};
expectEach(t, check, 'fail', mendable);
for (const [title, [spec]] of Object.entries(mendable)) {
  t.test(`the commands mend ${title}`, async (t) => t.equal((await afterFix(check, spec)).status, 'pass'));
}

expectEach(t, check, 'fail', {
  'a left-over image endpoint': [
    containerd1({
      '/etc/default/kubelet': 'KUBELET_EXTRA_ARGS=--image-service-endpoint=unix:///var/run/dockershim.sock',
    }),
    /image service/,
  ],
  'fd:// without a socket unit': [
    criDockerd(replaced('unix:///run/cri-dockerd.sock', 'fd://', '/usr/lib/systemd/system/cri-docker.service')),
    /no cri-docker.socket/,
  ],
  'no endpoint on 1.25': [
    containerd1(kubeletFlags(''), { kubelet: '1.25.0' }),
    /given no --container-runtime-endpoint/,
  ],
  'an endpoint without remote on 1.23': [
    containerd1({}, { kubelet: '1.23.0' }),
    /--container-runtime=remote --container-runtime-endpoint/,
  ],
  'a runtime without a unit': [containerd1({ [UNIT]: null, ...notEnabled, ...stopped }), /has no containerd.service/],
  'a runtime that nothing starts': [containerd1({ ...notEnabled, ...stopped }), /not enabled/],
  'Docker on TCP alone': [docker(daemonJson({ hosts: ['tcp://127.0.0.1:2375'] })), /Docker does not listen/],
  'cri-dockerd without Docker': [criDockerd({ '/usr/lib/systemd/system/docker.service': null }), /no Docker/],
  'a socket unit that is not enabled': [criDockerd(activated), /nothing starts/],
});

expectEach(t, check, 'warn', {
  'a running runtime that is not enabled': [containerd1(notEnabled), /after the next boot/],
  'no runtime before joining': [
    containerd1({ ...NOT_JOINED, [UNIT]: null, ...notEnabled, ...stopped }),
    /no container runtime/,
  ],
});

expectEach(t, check, 'pass', {
  "a snapshotter's image endpoint": [
    containerd1({ '/etc/default/kubelet': 'KUBELET_EXTRA_ARGS=--image-service-endpoint=unix:///run/stargz/grpc.sock' }),
  ],
  'a stopped runtime that is enabled': [containerd1(stopped)],
  'a runtime that the kubelet wants': [{ base: 'kubespray-containerd', files: { ...notEnabled, ...stopped } }],
  'a runtime that another enabled unit requires': [
    containerd1({
      ...notEnabled,
      ...stopped,
      '/etc/systemd/system/site.service': '[Unit]\nRequires=containerd.service\n',
      '/etc/systemd/system/multi-user.target.wants/site.service': { link: '../site.service' },
    }),
  ],
  'socket activation': [
    criDockerd({
      ...activated,
      '/etc/systemd/system/sockets.target.wants/cri-docker.socket': {
        link: '/usr/lib/systemd/system/cri-docker.socket',
      },
    }),
    /through cri-docker.socket/,
  ],
  'an address given by flag': [
    containerd1({
      ...replaced('/usr/bin/containerd', '/usr/bin/containerd -a /run/x.sock', UNIT),
      ...endpoint('/run/x.sock'),
    }),
  ],
  'a runtime whose config is broken': [containerd1(atTop('[broken'))],
  'a tree without /run': [containerd1({ '/run': null })],
  'the only runtime, before joining': [crio(NOT_JOINED), /CRI-O/],
});

expectEach(t, check, 'skip', {
  'a runtime that is not modelled': [
    containerd1({
      ...endpoint('unix:///var/run/isulad.sock'),
      '/usr/lib/systemd/system/isulad.service': '[Service]\nExecStart=/usr/bin/isulad\n',
    }),
    /isulad.service/,
  ],
  'a socket that something else has made': [
    containerd1({ ...endpoint('/run/other.sock'), '/run/other.sock': { socket: true } }),
    /does not model/,
  ],
});

expectEach(t, check, 'pass', {
  'a service that nothing starts because its socket unit is missing, which `units` reports': [
    {
      base: 'runtime/cri-dockerd-too-old-for-kubelet',
      files: {
        '/usr/lib/systemd/system/cri-docker.service': {
          replace: [['After=docker.service', 'Requires=cri-docker.socket']],
        },
        '/etc/systemd/system/multi-user.target.wants/cri-docker.service': null,
        '/run/cri-dockerd.sock': null,
      },
    },
  ],
});

expectEach(t, check, 'fail', {
  "a default endpoint, for want of kubeadm's drop-in": [crio(NO_KUBEADM_DROP_IN), /Restore 10-kubeadm.conf/],
});
