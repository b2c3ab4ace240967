package artifact

// BucketAccess is all that it takes to reach a bucket, so that a server can lend it to its workers.
type BucketAccess struct {
	// URL is s3://BUCKET/PREFIX.
	URL          string `json:"url"`
	Endpoint     string `json:"endpoint,omitempty"`
	Region       string `json:"region,omitempty"`
	KeyID        string `json:"key_id,omitempty"`
	SecretKey    string `json:"secret_key,omitempty"`
	SessionToken string `json:"session_token,omitempty"`
}
