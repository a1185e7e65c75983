export const visitSettings = {};
