package policy

func (p *parser) customRules([]customRuleEntry) []Rule { return nil }
