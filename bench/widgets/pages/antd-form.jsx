import { Button, Checkbox, DatePicker, Form, Input, InputNumber, Radio, Select, Switch } from "antd";
import { FRUIT } from "./_page.js";
import { mount } from "./_react.jsx";

const options = FRUIT.map((value) => ({ value }));
mount(null, (_, set) => (
  <Form onFinish={(values) => set({ ...values, day: values.day?.format("YYYY-MM-DD") })}>
    <Form.Item name="name" label="Name">
      <Input />
    </Form.Item>
    <Form.Item name="email" label="Email">
      <Input type="email" />
    </Form.Item>
    <Form.Item name="age" label="Age">
      <InputNumber />
    </Form.Item>
    <Form.Item name="day" label="Day">
      <DatePicker />
    </Form.Item>
    <Form.Item name="favourite" label="Favourite">
      <Select options={options} />
    </Form.Item>
    <Form.Item name="others" label="Others">
      <Select mode="multiple" options={options} />
    </Form.Item>
    <Form.Item name="size">
      <Radio.Group options={["Small", "Large"]} />
    </Form.Item>
    <Form.Item name="news" label="News" valuePropName="checked">
      <Switch />
    </Form.Item>
    <Form.Item name="terms" valuePropName="checked">
      <Checkbox>Terms</Checkbox>
    </Form.Item>
    <Form.Item name="notes" label="Notes">
      <Input.TextArea />
    </Form.Item>
    <Button htmlType="submit">Save</Button>
  </Form>
));
