Feature: Export by status

  @R-01
  Scenario: Open orders
    Given one order is open and three are paid
    When I export with the status "open"
    Then the file holds the open order alone

  @R-01
  Scenario: Paid orders
    Given one order is open and three are paid
    When I export with the status "paid"
    Then the file holds the three paid orders

  @R-02
  Scenario: Unknown status
    When I export with the status "lost"
    Then the export is refused
    And no file is written
