const filter = document.getElementById('filter');
const level = document.getElementById('level');
const rows = Array.from(document.querySelectorAll('#events tbody tr'), row => ({
  row,
  text: Array.from(row.cells, cell => cell.textContent).join(' ').toLowerCase(),
}));

function apply() {
  const words = filter.value.toLowerCase().split(/\s+/);
  let shown = 0;
  for (const {row, text} of rows) {
    row.hidden = (level.value !== '' && row.dataset.level !== level.value) || !words.every(word => text.includes(word));
    shown += row.hidden ? 0 : 1;
  }
  document.getElementById('shown').textContent = shown.toLocaleString('en');
}

if (filter) {
  filter.addEventListener('input', apply);
  level.addEventListener('change', apply);
  for (const button of document.querySelectorAll('button[data-filter]')) {
    button.addEventListener('click', () => {
      filter.value = button.dataset.filter;
      level.value = '';
      apply();
      filter.scrollIntoView();
    });
  }
}
