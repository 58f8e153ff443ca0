import { globalId, kernel, type u32 } from '../../lang/index.js';

export const zeroWords = {
  workgroups: kernel({ workgroupSize: 128 }, (words: u32[]) => {
    words[globalId.x] = 0;
  }),
};
