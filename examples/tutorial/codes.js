export const codes = {
  PRO_ONLY: {
    kind: "quota",
    status: 402,
    title: "Not in your plan",
    message: "The {command} command needs the Pro plan.",
    action: "billing",
    label: "See plans",
  },
};
