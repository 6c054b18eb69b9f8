// Runs in the page's own world, the only one that sees React's marks on a node. See content/controls/hydration.py.
// It is not Python, because the transpiler's runtime would change the page's built-in prototypes.
addEventListener("ctxport-hydrated", (event) => {
  // A node is marked during a render that React may yet abandon, so its fiber must be in the committed tree.
  const committed = (fiber) => {
    if (!fiber.return) return fiber.stateNode?.current;
    let child = committed(fiber.return)?.child;
    while (child && child !== fiber && child !== fiber.alternate) child = child.sibling;
    return child;
  };

  const fiber = event.target[Object.keys(event.target).find((key) => key.startsWith("__reactFiber$"))];
  if (!fiber || !committed(fiber)) event.preventDefault();
}, true);
