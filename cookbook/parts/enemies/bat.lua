local roster = import "roster"
table.insert(roster, { name = "bat", speed = 90 })
