{
  const { icon, page, group, row, switchRow } = Demo;
  const inner = (view, title, ...content) => page(view, { title, back: [icon('back'), 'Retour'] }, ...content);
  const toggle = (view, label, tile) =>
    switchRow(label, { tile, on: view.state[label], change: (on) => view.save({ [label]: on }) });

  const screens = {
    main: (view) =>
      page(
        view,
        { title: 'Réglages' },
        group(toggle(view, 'Économie d’énergie', ['battery', 'green']), toggle(view, 'Ne pas déranger', ['moon', 'indigo'])),
        group(
          row('Général', { tile: ['gear', 'gray'], action: () => view.go('general') }),
          row('Luminosité', { tile: ['sun', 'blue'], value: 'Automatique' }),
          row('Sonnerie', { tile: ['sound', 'pink'], value: 'Carillon' }),
          row('Confidentialité', { tile: ['shield', 'blue'], value: 'Renforcée' }),
        ),
      ),
    general: (view) =>
      inner(
        view,
        'Général',
        group(row('Informations', { action: () => view.go('about') }), row('Mise à jour', { value: 'Aucune' })),
        group(row('Langue', { value: 'Français' }), row('Région', { value: 'Canada' }), row('Clavier', { value: 'QWERTY' })),
      ),
    about: (view) =>
      inner(
        view,
        'Informations',
        group(
          row('Version du logiciel', { value: '18.2' }),
          row('Nom du modèle', { value: 'Mirroir One' }),
          row('Numéro de série', { value: 'MR7K42X9' }),
          row('Capacité', { value: '256 Go' }),
        ),
      ),
  };

  Demo.apps.push({ id: 'dev.mirroir.reglages', name: 'Réglages', tile: ['sliders', 'teal'], screens });
}
