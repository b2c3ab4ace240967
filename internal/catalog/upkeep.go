package catalog

// CostCap bounds what a server spends on models in one of its days.
type CostCap struct {
	// DailyUSD is 0 for no cap.
	DailyUSD float64 `json:"daily_usd"`
}

// CostState is the cap in force, and how near it is.
type CostState struct {
	CostCap
	// ByFlag says that --daily-cost-limit outranks the saved cap.
	ByFlag   bool    `json:"by_flag,omitempty"`
	SpentUSD float64 `json:"spent_today_usd"`
	Reached  bool    `json:"reached"`
}

// Rotation counts the values that a change of key met.
type Rotation struct {
	Resealed int `json:"resealed"`
	// Unreadable are those that an earlier, lost key had sealed.
	Unreadable int `json:"unreadable"`
	// Retired is the file in the data folder that keeps the old key, for earlier backups.
	Retired string `json:"retired,omitempty"`
}
