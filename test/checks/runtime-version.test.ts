import t from 'tap';
import check from '../../checks/runtime-version.ts';
import { containerd1, crio, docker, expectEach, kubeletFlags } from '../support/runtimes.ts';

const remote = kubeletFlags('--container-runtime=remote --container-runtime-endpoint=/run/containerd/containerd.sock');

expectEach(t, check, 'fail', {
  'containerd 1.5 under kubelet 1.26': [
    containerd1({}, { kubelet: '1.26.0', containerd: '1.5.13' }),
    /1\.5\.13 serves only CRI v1alpha2/,
  ],
  'containerd 2 under kubelet 1.22': [
    containerd1(remote, { kubelet: '1.22.0', containerd: '2.0.0' }),
    /serves only CRI v1,/,
  ],
  'cri-dockerd 0.2': ['runtime/cri-dockerd-too-old-for-kubelet', /to 0\.3/],
  'Docker 19.03 on cgroup v2': [
    { base: 'core/variant-docker-defaults-to-systemd-on-cgroup-v2', assume: { docker: '19.03.15' } },
    /cgroup v2/,
  ],
});

expectEach(t, check, 'warn', {
  'CRI-O of another minor': [crio({}, { crio: '1.26.0' }), /Install CRI-O 1\.27/],
  'containerd 1.7 under kubelet 1.38': [containerd1({}, { kubelet: '1.38.0' }), /plans/],
});

expectEach(t, check, 'pass', {
  'containerd 1.5 under kubelet 1.25': [containerd1({}, { kubelet: '1.25.0', containerd: '1.5.13' })],
  'containerd 2 under kubelet 1.23': [containerd1(remote, { kubelet: '1.23.0', containerd: '2.0.0' })],
  'Docker 18.09 on cgroup v1': [docker()],
});

expectEach(t, check, 'unknown', {
  'no runtime version': [containerd1({}, { containerd: null }), /--assume containerd/],
  'no kubelet version': [containerd1({}, { kubelet: null }), /--assume kubelet/],
});
