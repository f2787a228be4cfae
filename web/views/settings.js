defineRunView('settings', 'Settings', root => {
  const settings = table(
      [
        {
          title: 'Key',
          cell: ([key]) => el('code', {}, key.split(/(?=\.)/).map(part => [part, el('wbr')]))
        },
        {title: 'Value', cell: ([, value]) => el('code', {class: 'message'}, value)},
      ],
      {most: Infinity, empty: 'They were not recorded.'});
  root.append(
      card('Settings', 'What the run was started with. Secrets are masked.', settings.node));
  return run => settings.update(run.settings);
});
