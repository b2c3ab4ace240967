package runner

import (
	"context"
	"sync/atomic"

	"approxima/internal/llm"
)

// relayedModel has the server make each call, so that the keys, the day's cap and the batch's budget stay there.
type relayedModel struct {
	card          modelCard
	server        *asker
	conversations atomic.Int32
}

func (m *relayedModel) Name() string { return m.card.Name }

func (m *relayedModel) Priced() bool { return m.card.Priced }

func (m *relayedModel) Start(system string, tools []llm.Tool) llm.Conversation {
	return &relayedConversation{m.server, modelQuestion{Conversation: int(m.conversations.Add(1)), IsFirst: true, System: system, Tools: tools}}
}

type relayedConversation struct {
	server *asker
	next   modelQuestion
}

func (c *relayedConversation) Send(ctx context.Context, input llm.Input) (llm.Reply, error) {
	turn := c.next
	turn.Input = input
	got, err := c.server.ask(ctx, question{Model: &turn})
	if got.ModelError != nil {
		return got.Reply, got.ModelError
	}
	if err == nil {
		c.next = modelQuestion{Conversation: turn.Conversation}
	}
	return got.Reply, err
}
