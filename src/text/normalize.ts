// What is done to text before it is compared.

/** `true` means 'basic'. A function is given each line. */
export type Normalizer = boolean | 'basic' | 'english' | ((line: string) => string);
