# A comment may come first.
  #language : fr
# language: de
Fonctionnalité: Panier
  Contexte:
    Étant donné qu'un panier existe

  Règle: R-03 Le total est exact
    @e2e
    Plan du scénario: Ajouter des pêches
      Lorsqu'on ajoute <n> pêches
      Alors le total est <n>
      Exemples:
        | n |
        | 2 |

    Exemple: Vider
      Quand je vide le panier
