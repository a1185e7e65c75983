export const safetySettings = {};
