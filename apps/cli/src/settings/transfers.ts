export const transferSettings = {};
