# Rule: R-01
@shop @Use-Case # the default level
Feature: Cart
  Shoppers collect items.
  # A comment inside a description
  * A bullet, not a step
  Examples: this is description too

  Background: An open shop
    It never closes.
    Given these prices
      | item  | price |
      # between rows
      | apple | 1     |

      | a\|b  | \\    |

  @e2e@slow
  # between tags
  @issue#12
  Scenario: Add an item: an apple
    When I add 1 apple
      """json
      Scenario: not one
      ```
      # not a comment
      \"\"\"
      """
      | then | a table |
    * the cart holds 1 apple
    But nothing else

  Example:
    Given a table
      | first |
      ```
      """
      @not-a tag
      ```

  @R-02
  Rule: Totals are exact
    No rounding.

    Background:
      Given an empty cart

    Scenario Outline: Total of <count>
      When I add <count> apples
      Then the total is <total>

      @ui
      Examples: Few
        Small carts.
        | count | total |
        | 1     | 1     | ignored

      Scenarios: None yet

    Scenario Template: No steps

  Rule: Nothing yet
