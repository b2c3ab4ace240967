/** Shows what the server says of a change. @param {string} address @param {string} value */
async function change(address, value) {
  const response = await fetch(address, { method: 'POST', body: new URLSearchParams({ value }) });
  /** @type {Element} */ (document.querySelector('[role=status]')).textContent = await response.text();
}

for (const form of document.forms) {
  form.addEventListener('submit', async event => {
    event.preventDefault();
    await change(form.action, new FormData(form).getAll('value').join());
    form.reset();
  });
}

document.querySelector('tbody')?.addEventListener('click', async ({ target }) => {
  if (!(target instanceof HTMLButtonElement)) return;
  await change('/ship', target.value);
  /** @type {Element} */ (target.closest('tr')?.querySelector('.status')).textContent = 'Shipped';
});
