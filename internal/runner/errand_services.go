package runner

import (
	"context"
	"errors"
	"sync"

	"approxima/internal/inbox"
	"approxima/internal/journey"
	"approxima/internal/llm"
)

// services are what only the server can do for a worker: call the model, and read the mail that it catches.
type services struct {
	job task

	mutex         sync.Mutex
	conversations map[int]llm.Conversation
	calls         int
	usage         journey.Usage
	// watches are by the addresses of their inboxes.
	watches map[string]*inbox.Watch
	// isCatching says that the worker began to watch this process's catcher, and not an earlier one's.
	isCatching bool
}

// close forgets a worker's conversations and watches.
func (s *services) close() {
	s.mutex.Lock()
	defer s.mutex.Unlock()
	for _, watch := range s.watches {
		watch.Close()
	}
	s.conversations, s.watches, s.isCatching = nil, nil, false
}

func (s *services) spent() (calls int, usage journey.Usage) {
	s.mutex.Lock()
	defer s.mutex.Unlock()
	return s.calls, s.usage
}

func (s *services) answer(ctx context.Context, asked question) (given answer) {
	var err error
	if asked.Model != nil {
		given.Reply, err = s.callModel(ctx, *asked.Model)
	} else {
		given, err = s.readMail(ctx, *asked.Mail)
	}
	if given.ModelError, _ = errors.AsType[*llm.Error](err); err != nil {
		given.Fault = err.Error()
	}
	return given
}

func (s *services) callModel(ctx context.Context, turn modelQuestion) (llm.Reply, error) {
	if s.job.model == nil {
		return llm.Reply{}, &llm.Error{Kind: llm.Unavailable, Message: llm.ErrNoModel.Error()}
	}
	if refusal := s.job.budget.Refusal(); refusal != "" {
		return llm.Reply{}, &llm.Error{Kind: llm.Capped, Message: refusal}
	}
	conversation := s.conversationOf(turn)
	if conversation == nil {
		// An agent answers a full context with a new conversation, which is what it takes here too.
		return llm.Reply{}, &llm.Error{Kind: llm.ContextFull, Message: "the server was restarted, and lost its conversation with the model"}
	}
	reply, err := conversation.Send(ctx, turn.Input)
	if refusal, is := errors.AsType[*llm.Error](err); is && refusal.Kind == llm.Capped {
		return reply, err
	}
	s.job.budget.Spend(reply.Usage.Cost)
	s.mutex.Lock()
	defer s.mutex.Unlock()
	s.calls++
	s.usage = s.usage.Plus(reply.Usage.Reported())
	return reply, err
}

func (s *services) conversationOf(turn modelQuestion) llm.Conversation {
	s.mutex.Lock()
	defer s.mutex.Unlock()
	if turn.IsFirst {
		if s.conversations == nil {
			s.conversations = map[int]llm.Conversation{}
		}
		s.conversations[turn.Conversation] = s.job.model.Start(turn.System, turn.Tools)
	}
	return s.conversations[turn.Conversation]
}

func (s *services) readMail(ctx context.Context, asked mailQuestion) (given answer, err error) {
	s.mutex.Lock()
	defer s.mutex.Unlock()
	if address := asked.Expect; address != nil {
		if s.watches == nil {
			s.watches = map[string]*inbox.Watch{}
		}
		if s.watches[*address] == nil {
			s.watches[*address] = inbox.Proxy(*address)
		}
		return answer{IsAlone: s.watches[*address].Expect(asked.Recipient)}, nil
	}
	catcher, err := inbox.Caught(s.job.Inbox)
	switch {
	case err != nil:
		return given, err
	case asked.Recipient == "":
		s.isCatching = true
		given.Number, err = catcher.Latest(ctx)
		return given, err
	case !s.isCatching:
		// To find no message would prove nothing.
		return given, errors.New("the server was restarted during this run, and its inbox may have missed the email")
	}
	messages, err := catcher.After(ctx, asked.Number, asked.Recipient)
	for _, message := range messages {
		sent := letter{Message: message}
		if message.Fault != nil {
			sent.Fault = message.Fault.Error()
		}
		given.Letters = append(given.Letters, sent)
	}
	return given, err
}
