throw Object.assign(new TypeError('cannot load'), { detail: 7 });
