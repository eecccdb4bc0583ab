import t from 'tap';
import { chmodsFirst } from '../../../src/facts/launch/preparations.ts';
import { OPAQUE } from '../../../src/facts/syntax/argument.ts';

const mayHelp = (mode) =>
  Boolean(chmodsFirst({ preparations: [{ program: 'chmod', args: [mode, '/opt/a'], folder: '/' }] }, '/opt/a'));

const adding = [
  '755',
  '0700',
  '4750',
  '1',
  '+x',
  'a+rx',
  'u=rwX',
  'go-w,u+x',
  'u-w+x',
  'g=u',
  '--reference=/b',
  OPAQUE,
];
t.same(adding.filter(mayHelp), adding, 'a mode that can add execute permission');
t.same(['644', '0600', '1644', '-x', 'a-x', 'go-w', 'u=rw,go=r', '+r', 'u+s'].filter(mayHelp), [], 'one that cannot');
