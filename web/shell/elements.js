// Making and changing elements. Strings only ever become text nodes, so they are never markup.

function dress(node, attributes, children) {
  node.handlers = {};
  for (const [name, value] of Object.entries(attributes ?? {})) {
    if (typeof value === 'function') {
      node[name] = node.handlers[name] = value;
    } else if (value !== false && value != null) {
      node.setAttribute(name, value === true ? '' : value);
    }
  }
  node.append(...children.flat(Infinity).filter(child => child !== false && child != null));
  return node;
}

function el(tag, attributes, ...children) {
  return dress(document.createElement(tag), attributes, children);
}

function svg(tag, attributes, ...children) {
  return dress(document.createElementNS('http://www.w3.org/2000/svg', tag), attributes, children);
}

/**
 * Gives `node` these children by changing as little as it can, so that focus, selection and
 * scrolling stay. Children are matched by `data-key`, or else by position.
 */
function fill(node, ...children) {
  morphChildren(node, el('div', {}, children));
  return node;
}

function morphChildren(parent, model) {
  const byKey = node =>
      new Map([...node.childNodes].map((child, index) => [child.dataset?.key ?? index, child]));
  const [old, fresh] = [byKey(parent), byKey(model)];
  const kept = new Set([...fresh].map(([key, child]) => morph(old.get(key), child)));
  for (const child of [...parent.childNodes]) {
    if (!kept.has(child)) child.remove();
  }
  let next = parent.firstChild;
  for (const child of kept) {
    if (child === next) {
      next = next.nextSibling;
    } else {
      parent.insertBefore(child, next);
    }
  }
}

/** Gives `old` made like `fresh`, or else `fresh`. */
function morph(old, fresh) {
  if (old?.nodeName !== fresh.nodeName) return fresh;
  if (old instanceof Text) {
    if (old.data !== fresh.data) old.data = fresh.data;
    return old;
  }
  for (const name of old.getAttributeNames()) {
    if (name !== 'open' && !fresh.hasAttribute(name)) old.removeAttribute(name);
  }
  for (const {name, value} of fresh.attributes) {
    if (old.getAttribute(name) === value) continue;
    if (name === 'style') {
      old.style.cssText = value;  // The policy forbids setting the attribute.
    } else {
      old.setAttribute(name, value);
    }
  }
  Object.assign(old, fresh.handlers);
  morphChildren(old, fresh);
  return old;
}

/** Calls `resized(width)` once the node is shown, and whenever its width changes. */
function onResize(node, resized) {
  let known = 0;
  new ResizeObserver(() => requestAnimationFrame(() => {
                       const width = node.clientWidth;
                       if (width > 0 && width !== known) resized(known = width);
                     }))
      .observe(node);
}
