package defaults

import "github.com/flink-guard/flink-guard/pkg/flink/api"

// WithBreaches is p with other Breaches in the state record.
func (p Plan) WithBreaches(breaches map[string]float64) Plan {
	if len(breaches) > 0 || api.BreachesIn(p.stateRecord) != nil {
		record := api.ParseStateRecord(p.stateRecord)
		record.Breaches = breaches
		p.stateRecord = record.String()
	}
	return p
}
