import numpy as np
import torch
from hypothesis import given, settings
from hypothesis import strategies as st

from spacy_coherence.nn.recurrent import AttentionPool, BiLSTM

LENGTHS = st.lists(st.integers(1, 30), min_size=1, max_size=40)


@settings(max_examples=20)
@given(LENGTHS)
def test_bilstm_equals_torchs_own_on_each_row_alone(lengths):
    torch.manual_seed(0)
    ours = BiLSTM(input_width=3, hidden_width=4)
    theirs = torch.nn.LSTM(3, 4, bidirectional=True)
    backward = {f"{name}_reverse": value for name, value in ours.leftward.state_dict().items()}
    theirs.load_state_dict(ours.rightward.state_dict() | backward)
    inputs = torch.randn(sum(lengths), 3)
    expected = torch.cat([theirs(row)[0] for row in inputs.split(lengths)])
    torch.testing.assert_close(ours(inputs, np.array(lengths)), expected)


@settings(max_examples=20)
@given(LENGTHS)
def test_attention_is_a_softmax_within_each_row(lengths):
    torch.manual_seed(0)
    pool, states = AttentionPool(width=4, hidden_width=3), torch.randn(sum(lengths), 4)
    expected = [(pool.logit(row).softmax(dim=0) * row).sum(dim=0) for row in states.split(lengths)]
    torch.testing.assert_close(pool(states, np.array(lengths)), torch.stack(expected))
