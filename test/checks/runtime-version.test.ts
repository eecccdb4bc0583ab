import t from 'tap';
import check from '../../checks/runtime-version.ts';
import { containerd1, crio, daemonJson, docker, expectEach, kubeletFlags } from '../support/runtimes.ts';

const remote = kubeletFlags('--container-runtime=remote --container-runtime-endpoint=/run/containerd/containerd.sock');

const criDockerd = (version, ofDocker, files) => ({
  base: 'runtime/cri-dockerd-too-old-for-kubelet',
  assume: { 'cri-dockerd': version, docker: ofDocker },
  files,
});

expectEach(t, check, 'fail', {
  'cri-dockerd 0.3.15 under Docker 29.0': [criDockerd('0.3.15', '29.0.2'), /API 1\.44.*cri-dockerd to 0\.3\.16/],
  'dockershim under Docker 29.2': [docker({}, { docker: '29.2.1' }), /does not fit kubelet 1\.15/],
  'runc rc8 on cgroup v2': [containerd1({}, { runc: '1.0.0-rc8' }), /No pod will start: runc 1\.0\.0-rc8/],
  "an rpm's runc rc5 on cgroup v2": [crio({}, { runc: '1.0.0-54.rc5.el8' }), /rc5/],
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
  'runc rc92 on cgroup v2': [containerd1({}, { runc: '1.0.0~rc92' }), /only in part/],
  'CRI-O of another minor': [crio({}, { crio: '1.26.0' }), /Install CRI-O 1\.27/],
  'containerd 1.7 under kubelet 1.38': [containerd1({}, { kubelet: '1.38.0' }), /plans/],
});

expectEach(t, check, 'pass', {
  'cri-dockerd 0.3.16 under Docker 29.0': [criDockerd('0.3.16', '29.0.2')],
  'cri-dockerd 0.3.15 under Docker 29.3': [criDockerd('0.3.15', '29.3.0')],
  'Docker 29.0 with a lower minimum': [criDockerd('0.3.15', '29.0.2', daemonJson({ 'min-api-version': '1.24' }))],
  'runc rc93 on cgroup v2': [containerd1({}, { runc: '1.0.0-rc93' })],
  'a candidate of a later runc': [containerd1({}, { runc: '1.2.0-rc.1' })],
  'runc rc8 on cgroup v1': [docker({}, { runc: '1.0.0-rc8' })],
  'a runc of unknown version': [containerd1({}, { runc: null })],
  'containerd 1.5 under kubelet 1.25': [containerd1({}, { kubelet: '1.25.0', containerd: '1.5.13' })],
  'containerd 2 under kubelet 1.23': [containerd1(remote, { kubelet: '1.23.0', containerd: '2.0.0' })],
  'Docker 18.09 on cgroup v1': [docker()],
});

expectEach(t, check, 'unknown', {
  'no runtime version': [containerd1({}, { containerd: null }), /--assume containerd/],
  'no kubelet version': [containerd1({}, { kubelet: null }), /--assume kubelet/],
});
